// Setpiece: gameplay mechanics for 3D games. Licensed under MIT or Apache-2.0.
// This file is made from the library's source by `./x c --generate`. It is C99, and C++ can include it.
//
// Errors    Nearly every call returns an SpResult, which is zero when it worked. A null pointer, a stale handle, a NaN
//           and an index out of range are all errors, and `sp_last_error` names the cause. No call throws or aborts.
// Defs      Fill a def with its `_init` call, change what you need, and pass it to a `_create` call.
// Sizes     Where a call takes `size` or `item_size`, pass `sizeof` the struct. That lets a later library add fields and
//           still serve a program that was built with this header.
// Arrays    A call that copies out an array takes its `capacity`, and always sets `count`. Pass null and zero to learn
//           the count alone. With too little room it copies nothing, and returns SP_RESULT_TOO_SMALL.
// Pointers  Each must be null, or valid for the size or count beside it. The library copies what it needs and keeps none
//           of yours, but for a vaulter's callbacks. Text is UTF-8 and ends in a zero, paths on Windows too.
// Owners    Each `_create`, `_read`, `_bake`, `_load` or `_run` that gives a handle says who ends it. Objects may be
//           destroyed in any order. Text that an object owns lasts until the object is destroyed.
// Threads   "Any thread" means that any number may make the call at once. "The world's thread" means any thread, but
//           only one at a time for that world: a second gets SP_RESULT_BUSY, and never waits.

#ifndef SETPIECE_H
#define SETPIECE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
