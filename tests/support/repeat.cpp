// A program for the tests to run. It writes each argument as a line of its log, and the first as its output.
#include <iostream>

#include "program/utf8.hpp"

int main(int count, char** words) try {
  const std::vector<std::string> arguments = program::use_utf8(count, words);
  for (std::size_t i = 1; i < arguments.size(); ++i) std::cerr << arguments[i] << '\n';
  std::cout << arguments.at(1);
  return 0;
} catch (const std::exception&) {
  return 1;
}
