// Package runtime has the options, errors and values of the clients that tenaz
// generates.
//
// A method of a generated client is one logical call. Its request is built once,
// under one idempotency key where the operation takes one, and is then attempted
// until it succeeds, the server refuses it, or the limits of [Retry] are reached.
//
// A client acts only on evidence. It repeats a write only where something shows
// that the server will not apply it twice, and reports a success only for the
// declared response. Every failure is an [*Error]: its [Kind] says what went
// wrong, and its [Outcome] whether the call took effect. Where nothing shows
// that, the outcome is [Unknown], and there are these ways on:
//
//   - [ResumeKey] sends the call again under its key.
//   - [Once] names a call in a [Journal], so that even the next run of the
//     program can do so.
//   - If the error matches [ErrUnsettled], only a look at the server can tell.
//     [Confirm] has the call take that look.
//
// An <Op>Wait method waits for the end of a job: see [ErrJobFailed] and [JobID].
//
// A [ClientOption] goes to the generated New, a [CallOption] to a method, and an
// [Option] to either. Every result embeds a [Meta]. Models use [Nullable], [Time],
// [Date], [File] and [RawJSON].
//
// The packages download, upload, journal, webhook and tenaztest are for users too.
// Packages descriptor and impl are for generated code.
package runtime
