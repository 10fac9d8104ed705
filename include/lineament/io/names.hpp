// Names as people type them, through utf8proc. A name can be encoded in many ways that all look the same.
#pragma once

#include <array>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <string>
#include <string_view>

#include <utf8proc.h>

#include <lineament/core/text.hpp>
#include <lineament/gallery/names.hpp>

namespace lineament {
namespace detail {

/// `options` are utf8proc's. Text that is not UTF-8 stays as it is, for `require_name` to refuse.
inline std::string mapped(std::string_view text, int options, utf8proc_custom_func each = nullptr) {
  utf8proc_uint8_t* made = nullptr;
  const utf8proc_ssize_t length =
      utf8proc_map_custom(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &made,
                          static_cast<utf8proc_option_t>(options), each, nullptr);
  const std::unique_ptr<void, void (*)(void*)> owner(made, [](void* bytes) { std::free(bytes); });
  if (length == UTF8PROC_ERROR_NOMEM) throw std::bad_alloc();
  return length < 0 ? std::string(text) : std::string(made, made + length);
}

inline void append_character(std::string& text, char32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  text.append(bytes.data(),
              bytes.data() + utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data()));
}

/// The same for names that read the same.
inline std::string name_key(std::string_view name) {
  if (is_plain_ascii(name)) return canonical_name(name);
  return canonical_name(mapped(name, UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_IGNORE));
}

/// Likewise, in any case. Case folding would go too far: it makes one name of Weiß and Weiss.
inline std::string caseless_key(std::string_view name) {
  if (is_plain_ascii(name)) return lower_case(name_key(name));
  return mapped(name_key(name), 0,
                [](utf8proc_int32_t code, void* /*data*/) { return utf8proc_tolower(code); });
}

/// For two names with one `caseless_key`. A gallery itself refuses those that differ in the case of A to Z.
inline void require_same_case(const std::string& one, const std::string& other) {
  if (lower_case(name_key(one)) != lower_case(name_key(other)))
    refuse_alike(printable(one), printable(other));
}

}  // namespace detail

/// The name in Unicode's form NFC, with single plain spaces, and without invisible characters. Only the two
/// joiners stay, since Persian and Indic names are spelt with them. It is empty if nothing would show.
inline std::string normal_name(std::string_view typed) {
  if (typed.size() > 4 * max_name_bytes || !detail::is_plain_text(typed)) return std::string(typed);
  std::string visible;
  while (!typed.empty()) {
    const char32_t code = *detail::take_character(typed);
    const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(code));
    if (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP) {
      if (!visible.ends_with(' ')) visible += ' ';
    } else if (category != UTF8PROC_CATEGORY_CF || code == 0x200C || code == 0x200D) {
      detail::append_character(visible, code);
    }
  }
  return detail::name_key(visible).empty() ? "" : detail::mapped(detail::trimmed(visible), UTF8PROC_COMPOSE);
}

/// The gallery's spelling of a name that somebody has typed, or the `normal_name` if it has none. Throws
/// `InputError` if the gallery has the name in another case, in letters beyond A to Z.
template <class Gallery>
std::string name_in(const Gallery& gallery, std::string_view typed) {
  if (gallery.knows(typed)) return std::string(typed);
  std::string name = normal_name(typed);
  if (gallery.knows(name)) return name;
  const std::string key = detail::caseless_key(name);
  for (const auto& person : gallery.people()) {
    if (detail::caseless_key(person.name) != key) continue;
    if (detail::name_key(person.name) == detail::name_key(name)) return person.name;
    detail::require_same_case(person.name, name);
  }
  return name;
}

}  // namespace lineament
