#include <iostream>

#include <lineament/io/read_image.hpp>

int main(int count, char** words) try {
  return count == 2 && lineament::read_image(words[1]).size().width == 64 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
