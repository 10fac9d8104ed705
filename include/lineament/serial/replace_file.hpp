// Writing a file whole or not at all.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string_view>
#include <system_error>

#include <lineament/core/function_ref.hpp>
#include <lineament/serial/file_lock.hpp>

namespace lineament::detail {

/// Afterwards, even after a crash, the path holds all of the old content or all of the new. A file that is
/// replaced keeps its owner, group and permissions. A symbolic link stays, and its target is written.
LINEAMENT_FUNCTION void replace_file(const std::filesystem::path& path,
                                     FunctionRef<void(const ByteSink&)> content,
                                     Content kind = Content::secret);

inline void write_file(const std::filesystem::path& path, std::string_view content,
                       Content kind = Content::result) {
  blaming(utf8_of(path), [&] {
    replace_file(
        path, [&](const ByteSink& sink) { sink(std::as_bytes(std::span(content))); }, kind);
  });
}

#if LINEAMENT_DEFINITIONS
void replace_file(const std::filesystem::path& path, FunctionRef<void(const ByteSink&)> content,
                  Content kind) {
  namespace fs = std::filesystem;
  const fs::path target = target_of(path);
  std::error_code error;
  require<FileError>(!fs::exists(target, error) || fs::is_regular_file(target, error),
                     "cannot write it: it is not an ordinary file");

  // Under this lock, a draft that is there already is a dead writer's. Its templates must not outlive the
  // model.
  const LockFile saving = lock_beside(target, ".lineament-save");
  const fs::path draft_path = target.parent_path() / short_name(target);
  fs::remove(draft_path, error);
  require<FileError>(!error, "cannot remove the unfinished save ", short_name(target), ": ", error.message());
  try {
    Draft draft(draft_path, target, kind);
    content([&](std::span<const std::byte> bytes) { draft.write(bytes); });
    draft.finish();
  } catch (...) {
    fs::remove(draft_path, error);
    throw;
  }
}
#endif

}  // namespace lineament::detail
