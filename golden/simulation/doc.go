// Package simulation is a family of servers that behave as the Idempotency-Key
// draft, tus 1.0 and vendors' docs allow, and, in its tests, a seeded simulation
// of a generated client against them.
//
// [Traits] pick one server of the family, and [Declared] is what a document says
// of it. A [Server] is an [net/http.Handler] for api/openapi.yaml. It suffers the
// [Mishap] that it is dealt for each request, and writes each [Effect] in a
// ledger under the deed that the request names. It tells time with package time,
// so it runs under testing/synctest as well as behind a socket.
package simulation
