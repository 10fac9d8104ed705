// The threaded execution policy.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include <lineament/core/execution.hpp>

namespace lineament {

/// Persistent workers for one loop at a time. A loop that finds them taken, as a nested one does, runs on
/// its caller's thread, so any number of threads can share a pool without deadlock.
class ThreadPool {
 public:
  ThreadPool() : ThreadPool(static_cast<Index>(std::max(1U, std::thread::hardware_concurrency()))) {}

  /// `threads` counts the caller, which works too.
  explicit ThreadPool(Index threads) {
    detail::require(threads >= 1 && threads <= max_threads, "expected 1 to ", max_threads, " threads, got ",
                    threads);
    for (Index i = 1; i < threads; ++i) workers_.threads.emplace_back([this] { serve(); });
  }

  /// How many threads work on a loop, the caller included.
  [[nodiscard]] Index size() const { return std::ssize(workers_.threads) + 1; }

  /// If tasks throw, the exception is that of the lowest index, as in a serial loop.
  void for_each(Index count, const Task& task) {
    Loop loop{.task = &task, .end = count};
    const bool shared = offer(loop);
    work_on(loop);
    if (shared) withdraw();
    if (loop.error) std::rethrow_exception(loop.error);
  }

 private:
  static constexpr Index max_threads = 4096;

  struct Loop {
    const Task* task;
    std::atomic<Index> next = 0;
    std::atomic<Index> end;  // lowered to the index of a task that throws
    std::exception_ptr error = nullptr;
  };

  /// Ends the threads, even if the pool could start only some of them.
  struct Workers {
    ThreadPool* pool;
    std::vector<std::thread> threads{};

    ~Workers() {
      {
        const std::scoped_lock lock(pool->mutex_);
        pool->closed_ = true;
      }
      pool->offered_.notify_all();
      for (std::thread& thread : threads) thread.join();
    }
  };

  /// Loops tend to come in runs, and a thread that has gone to sleep is slow to wake.
  template <class Ready>
  static void linger(std::unique_lock<std::mutex>& lock, const Ready& ready) {
    lock.unlock();
    const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
    while (!ready() && std::chrono::steady_clock::now() < end) std::this_thread::yield();
    lock.lock();
  }

  bool offer(Loop& loop) {
    {
      const std::scoped_lock lock(mutex_);
      if (taken_) return false;
      taken_ = true;
      open_ = &loop;
      ++offers_;
    }
    offered_.notify_all();
    return true;
  }

  void withdraw() {
    std::unique_lock lock(mutex_);
    open_ = nullptr;
    linger(lock, [this] { return helpers_ == 0; });
    idle_.wait(lock, [this] { return helpers_ == 0; });
    taken_ = false;
  }

  void work_on(Loop& loop) {
    for (Index i = loop.next++; i < loop.end; i = loop.next++) {
      try {
        (*loop.task)(i);
      } catch (...) {
        const std::scoped_lock lock(mutex_);
        if (i < loop.end) {
          loop.end = i;
          loop.error = std::current_exception();
        }
      }
    }
  }

  void serve() {
    std::unique_lock lock(mutex_);
    for (std::size_t served = 0;;) {
      offered_.wait(lock, [&] { return closed_ || (open_ != nullptr && offers_ != served); });
      if (closed_) return;
      served = offers_;
      Loop& loop = *open_;
      ++helpers_;
      lock.unlock();
      work_on(loop);
      lock.lock();
      if (--helpers_ == 0) idle_.notify_one();
      linger(lock, [&] { return offers_ != served; });
    }
  }

  std::mutex mutex_;
  std::condition_variable offered_;
  std::condition_variable idle_;
  bool taken_ = false;
  bool closed_ = false;
  Loop* open_ = nullptr;
  std::atomic<std::size_t> offers_ = 0;
  std::atomic<Index> helpers_ = 0;
  Workers workers_{this};  // last, so that they are joined before the rest is destroyed
};

/// Runs loops on a pool, which must outlive the call.
class Threads {
 public:
  /// Borrows the pool.
  explicit Threads(ThreadPool& pool) : pool_(&pool) {}

  /// See `ExecutionPolicy`.
  void for_each(Index count, const Task& task) const { pool_->for_each(count, task); }

 private:
  ThreadPool* pool_;
};

}  // namespace lineament
