// The few calls to Windows that saving needs. <windows.h> would give every user its macros, such as `min`.
// These declarations agree with it, so a user may include it too.
#pragma once

#include <lineament/core/compiler.hpp>

struct _SECURITY_ATTRIBUTES;
struct _OVERLAPPED;

// clang-format off
extern "C" {
__declspec(dllimport) int __stdcall CloseHandle(void*);
__declspec(dllimport) int __stdcall ConvertStringSecurityDescriptorToSecurityDescriptorW(const wchar_t*, unsigned long, void**, unsigned long*);
__declspec(dllimport) void* __stdcall CreateFileW(const wchar_t*, unsigned long, unsigned long, _SECURITY_ATTRIBUTES*, unsigned long, unsigned long, void*);
__declspec(dllimport) int __stdcall FlushFileBuffers(void*);
__declspec(dllimport) int __stdcall GetFileSecurityW(const wchar_t*, unsigned long, void*, unsigned long, unsigned long*);
__declspec(dllimport) unsigned long __stdcall GetLastError();
__declspec(dllimport) void* __stdcall LocalFree(void*);
__declspec(dllimport) int __stdcall MoveFileExW(const wchar_t*, const wchar_t*, unsigned long);
__declspec(dllimport) int __stdcall SetFileSecurityW(const wchar_t*, unsigned long, void*);
__declspec(dllimport) int __stdcall WriteFile(void*, const void*, unsigned long, unsigned long*, _OVERLAPPED*);
}
// clang-format on

namespace lineament::detail::win32 {

using Word = unsigned long;

inline constexpr Word generic_write = 0x40000000;
inline constexpr Word create_new = 1;
inline constexpr Word open_always = 4;
inline constexpr Word move_replace_existing = 1;
inline constexpr Word move_write_through = 8;
inline constexpr Word owner_information = 1;
inline constexpr Word group_information = 2;
inline constexpr Word dacl_information = 4;
inline constexpr Word error_access_denied = 5;
inline constexpr Word error_sharing_violation = 32;

}  // namespace lineament::detail::win32
