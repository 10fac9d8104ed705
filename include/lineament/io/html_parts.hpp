// The pieces that a page of results is made of. They take HTML, unless they say that they take text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <lineament/eval/chart.hpp>
#include <lineament/io/write_image.hpp>

namespace lineament::detail {

/// The start of every report, by which a later one knows that it may replace it.
inline constexpr std::string_view page_mark = "<!doctype html>\n<!-- A report by lineament -->\n";

inline constexpr const char* page_head =
    R"(<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>lineament evaluation</title>
<style>
body { font: 15px/1.4 system-ui, sans-serif; color: #222; background: #fff; max-width: 66rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
.wide { overflow-x: auto } table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; white-space: nowrap }
th, td { padding: .3rem .6rem; text-align: right; vertical-align: top; border-bottom: 1px solid #ddd } th:first-child { text-align: left }
small { display: block; color: #666 } dl { display: grid; grid-template-columns: max-content auto; font-size: 13px } dt { font-weight: 600 }
section { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); gap: 1rem 2rem }
figure { margin: 0 } figcaption { font-weight: 600; margin-bottom: .4rem } .legend { margin: 0; font-size: 13px } .legend span { display: inline-block; margin-right: .6rem }
.pair { display: inline-grid; grid-template-columns: 6.8rem 6.8rem; column-gap: .5rem; margin: 0 .8rem .6rem 0; font-size: 13px; vertical-align: top } .pair p { grid-column: span 2; margin: 0 }
img { display: block; width: 6rem; height: 6.5rem; object-fit: contain; object-position: left; image-rendering: pixelated }
td.words, th.words { text-align: left; white-space: normal; min-width: 11rem } td img { width: 3.5rem; height: 3.5rem }
details { margin: .6rem 0 } summary { cursor: pointer; font-weight: 600 } dd { margin-left: 1rem } code { white-space: pre-wrap }
h2 { margin-top: 2.2rem } th { white-space: normal; overflow-wrap: normal } .wide + p { font-size: 13px }
</style>
<h1>Evaluation</h1>
)";

inline std::string page_start() { return std::string(page_mark) + page_head; }

inline std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string result;
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::string_view group = bytes.substr(first, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < 3; ++i)
      bits = bits << 8 | (i < group.size() ? static_cast<std::uint8_t>(group[i]) : 0U);
    for (std::size_t i = 0; i < 4; ++i) result += i <= group.size() ? digits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return result;
}

/// A user's text, whose direction of writing cannot spread to what stands beside it.
inline std::string isolated(std::string_view words) { return "<bdi>" + escaped(words) + "</bdi>"; }

inline std::string source_of(const Faces& faces, Index sample) {
  return sample < std::ssize(faces.sources) ? at(faces.sources, sample) : "";
}

/// A sample in grey, with no side longer than `most` pixels.
inline std::string thumbnail(const Faces& faces, Index sample, Index most) {
  const Image& face = at(faces.samples, sample);
  const Index longer = std::max(face.size().width, face.size().height);
  const auto shown = [&](Index side) { return std::max<Index>(side * std::min(longer, most) / longer, 1); };
  const Image shrunk =
      to_image(resampled(to_grey(face), {shown(face.size().width), shown(face.size().height)}));
  return text("<img alt=\"", escaped(at(faces.people, sample)), "\" title=\"",
              escaped(source_of(faces, sample)), R"(" src="data:image/png;base64,)",
              base64(encode_png(shrunk)), "\">");
}

/// A percentage over its interval.
inline std::string share_cell(const Estimate& share) {
  return "<td>" + percent(share) + "<small>" + percent_interval(share) + "</small>";
}

inline std::string words_cell(const std::string& words) { return "<td class=\"words\">" + words; }

/// "0.5%"
inline std::string rate_in_words(double rate) { return text(100 * rate, '%'); }

inline std::string table(std::string_view head, std::string_view rows) {
  return text("<div class=\"wide\"><table><tr>", head, '\n', rows, "</table></div>\n");
}

/// A table of the first `most` items, which says how many it leaves out. row(item) gives the cells.
template <class Item, class Row>
std::string capped_table(std::string_view head, const std::vector<Item>& items, std::size_t most,
                         const Row& row) {
  if (items.empty()) return "<p>None.\n";
  std::string rows;
  for (std::size_t i = 0; i < std::min(most, items.size()); ++i) rows += "<tr>" + row(items[i]) + '\n';
  return table(head, rows) +
         (items.size() > most ? text("<p>Not shown: ", items.size() - most, " more.\n") : "");
}

/// A part that the reader can open and close.
inline std::string folding(std::string_view title, std::string_view body, bool open = false) {
  return text(open ? "<details open>" : "<details>", "<summary>", title, "</summary>\n", body,
              "</details>\n");
}

/// A term and its meaning, for a `<dl>`.
inline std::string definition(std::string_view term, std::string_view meaning) {
  return text("<dt>", term, "<dd>", meaning, '\n');
}

}  // namespace lineament::detail
