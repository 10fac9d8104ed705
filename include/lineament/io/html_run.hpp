// The part of the report that says what was run.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <lineament/io/html_parts.hpp>

namespace lineament {

/// What a report says of a run, beyond its results. What is left empty is not shown.
struct RunDetails {
  std::string protocol{};                   ///< How the faces were split, in words.
  std::vector<std::string> command_line{};  ///< The command's words. The report quotes them for a shell.
  std::string version{};                    ///< The version of lineament.
  std::optional<std::uint64_t> seed{};      ///< The seed of the splits and of training.
  std::optional<Index> threads{};           ///< How many threads did the work.
  std::vector<FacelessPhoto> untrained{};   ///< The training photos in which no usable face was found.
};

namespace detail {

/// The word as a shell must be given it. Bytes that cannot be shown take the form $'\ooo'.
inline std::string shell_word(std::string_view word) {
  const auto plain = [](char c) {
    return (lower_case(c) >= 'a' && lower_case(c) <= 'z') || (c >= '0' && c <= '9') ||
           std::string_view("_-./:,+@=").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return std::string(word);
  const bool shown = printable(word) == word;
  std::string result = shown ? "'" : "$'";
  for (const char c : word) {
    const int byte = static_cast<unsigned char>(c);
    if (!shown && !plain(c)) {
      result += text('\\', byte / 64, byte / 8 % 8, byte % 8);
    } else {
      result += c == '\'' ? R"('\'')" : std::string(1, c);
    }
  }
  return result + '\'';
}

inline std::string what_was_run(std::span<const Evaluation> results, const RunDetails& run) {
  std::string command;
  for (const std::string& word : run.command_line) command += (command.empty() ? "" : " ") + shell_word(word);
  std::set<double> rates;
  for (const Evaluation& result : results) {
    if (result.false_accept) rates.insert(*result.false_accept);
  }

  std::string list;
  if (!command.empty()) list += definition("Command", "<code>" + escaped(command) + "</code>");
  if (!run.version.empty()) list += definition("Version", "lineament " + escaped(run.version));
  if (!run.protocol.empty()) list += definition("Protocol", escaped(run.protocol));
  if (run.seed) list += definition("Seed", text(*run.seed));
  if (rates.size() == 1) list += definition("False-accept rate", rate_in_words(*rates.begin()));
  if (run.threads) list += definition("Threads", text(*run.threads));
  for (const Evaluation& result : results) {
    std::string about = result.stages.empty() ? "" : "<code>" + escaped(result.stages) + "</code>";
    if (rates.size() > 1 && result.false_accept)
      about += " at a false-accept rate of " + rate_in_words(*result.false_accept);
    if (!about.empty()) list += definition(isolated(result.method), about);
  }
  return "<dl>" + list + "</dl>\n";
}

}  // namespace detail

}  // namespace lineament
