// Runs the built program in a folder of its own.
#pragma once

#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>
#include <sys/wait.h>

#include "folder.hpp"

using Json = nlohmann::json;

struct Run {
  int status;
  std::string output;
  std::string messages;

  [[nodiscard]] std::vector<Json> lines() const {
    std::vector<Json> parsed;
    std::istringstream in(output);
    for (std::string line; std::getline(in, line);) parsed.push_back(Json::parse(line));
    return parsed;
  }
};

class Shell : public Folder {
 public:
  /// A shell command, in which `lineament` is the program.
  [[nodiscard]] Run run(const std::string& command) const {
    const std::string programs = std::filesystem::path(LINEAMENT_PROGRAM).parent_path().string();
    const std::string script =
        "PATH='" + programs + "':$PATH; cd '" + path().string() + "' && (" + command + ") >.out 2>.err";
    const int status = std::system(script.c_str());
    return {WEXITSTATUS(status), content_of(path() / ".out"), content_of(path() / ".err")};
  }
};
