// What a POSIX process may be denied: room on the disk, and root's rights.
#pragma once

#include <algorithm>
#include <csignal>

#include <doctest/doctest.h>
#include <sys/resource.h>
#include <unistd.h>

/// Writes past `bytes` fail, as on a full disk, or kill the process if `handler` is the default.
inline void limit_file_size(rlim_t bytes, void (*handler)(int)) {
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  limit.rlim_cur = std::min(bytes, limit.rlim_max);
  setrlimit(RLIMIT_FSIZE, &limit);
  std::signal(SIGXFSZ, handler);
}

/// While it lives, root is an ordinary user, whom permissions bind.
class OrdinaryUser {
 public:
  static constexpr uid_t number = 1234;

  OrdinaryUser() {
    if (own_ == 0) REQUIRE(::seteuid(number) == 0);
  }
  OrdinaryUser(const OrdinaryUser&) = delete;
  OrdinaryUser& operator=(const OrdinaryUser&) = delete;
  ~OrdinaryUser() { CHECK(::seteuid(own_) == 0); }

 private:
  uid_t own_ = ::geteuid();
};
