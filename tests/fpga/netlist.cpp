// The bench that netlist.sh builds around a netlist.
#include <exception>
#include <iostream>

#include <lineament/fpga/simulation.hpp>

#include "Core8.h"
#include "cases.hpp"

int main() try {
  lineament::fpga::Simulated<Core8> device({.stalls = 0.3});
  const std::string fault = cases::first_fault(device, 400);
  std::cout << (fault.empty() ? "Every case is exact" : fault) << '\n';
  return fault.empty() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
