// Videos for the tests to read.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include <lineament/image/view.hpp>

#include "folder.hpp"

/// Encodes frames of one size, `grey8` or `rgb8`, in the format of the path's extension. The `options` are
/// for a shell, and follow FFmpeg's first input.
inline std::filesystem::path write_clip(const std::filesystem::path& path,
                                        const std::vector<lineament::Image>& frames, int rate = 25,
                                        const std::string& options = "") {
  const lineament::ImageView first = frames.at(0);
  std::string pixels;
  for (const lineament::Image& frame : frames)
    pixels.append(frame.row(0), frame.row(0) + first.row_bytes() * first.size().height);

  Folder folder;
  const std::filesystem::path clip = (folder / "clip").replace_extension(path.extension());
  const std::string command =
      lineament::detail::text("ffmpeg -nostdin -v error -f rawvideo -pixel_format ",
                              first.format() == lineament::PixelFormat::rgb8 ? "rgb24" : "gray",
                              " -video_size ", first.size().width, 'x', first.size().height, " -framerate ",
                              rate, " -i ", folder.write("pixels", pixels), ' ', options, ' ', clip);
  if (std::system(command.c_str()) != 0) throw std::runtime_error("failed: " + command);
  std::filesystem::copy_file(clip, path, std::filesystem::copy_options::overwrite_existing);
  return path;
}
