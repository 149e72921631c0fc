// Package impl is what generated code calls. Programs have no need of it, and it
// may change in any release.
package impl

import (
	"context"
	"errors"
	"iter"
	"reflect"

	"github.com/tenaz-go/tenaz/runtime/internal/confirm"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/download"
	"github.com/tenaz-go/tenaz/runtime/internal/downloads"
	"github.com/tenaz-go/tenaz/runtime/internal/events"
	"github.com/tenaz-go/tenaz/runtime/internal/jobs"
	"github.com/tenaz-go/tenaz/runtime/internal/keys"
	"github.com/tenaz-go/tenaz/runtime/internal/once"
	"github.com/tenaz-go/tenaz/runtime/internal/paging"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
	"github.com/tenaz-go/tenaz/runtime/internal/uploads"
	"github.com/tenaz-go/tenaz/runtime/upload"
)

// Client is what a generated client wraps, and Call an operation with its arguments.
type (
	Client = send.Client
	Call   = send.Call
)

// NewClient returns a client for api at baseURL.
func NewClient(api *descriptor.API, baseURL string, opts []runtime.ClientOption) (*Client, error) {
	client, err := send.NewClient(api, baseURL, opts)
	if err == nil {
		client.Recaller = once.Recaller(client)
	}
	return client, err
}

// NewClientWithJobURLs is NewClient for an API that names some jobs by their URLs.
func NewClientWithJobURLs(api *descriptor.API, baseURL string, opts []runtime.ClientOption, urls []descriptor.JobURL) (*Client, error) {
	client, err := NewClient(api, baseURL, opts)
	if err == nil {
		client.IsSecret = jobs.SecretURLs(urls)
	}
	return client, err
}

// WithCredential sets a scheme's token; an empty one is none.
func WithCredential(scheme *descriptor.Scheme, token string) runtime.ClientOption {
	return settings.WithCredential(scheme, token)
}

// WithCredentialFunc has a scheme's token asked for at every attempt.
func WithCredentialFunc(scheme *descriptor.Scheme, token func(context.Context) (string, error)) runtime.ClientOption {
	return settings.WithCredentialFunc(scheme, token)
}

// WithPassword sets the user and password of a basic scheme.
func WithPassword(scheme *descriptor.Scheme, user, password string) runtime.ClientOption {
	return settings.WithPassword(scheme, user, password)
}

// NewKey returns a fresh key for an operation, or "" where the operation is
// unknown or takes none.
func NewKey(api *descriptor.API, operationID string) string { return keys.For(api, operationID) }

// Do makes a call and fills result, which points to a struct that embeds runtime.Meta.
// It returns result, or with an error a nil of its type. It is not generic, as a client
// would compile it again for each operation.
//
//go:noinline
func Do(ctx context.Context, call Call, opts []runtime.CallOption, result any) (any, error) {
	call.Result = result
	if err := send.Plain(ctx, call, opts, confirm.Run); err != nil {
		return reflect.Zero(reflect.TypeOf(result)).Interface(), err
	}
	return result, nil
}

// Recover sends the client's Unknown calls again.
func Recover(ctx context.Context, client *Client) iter.Seq2[runtime.Recovered, error] {
	return once.Recover(ctx, client)
}

// All yields the items of a list.
//
//go:noinline
func All[T any](ctx context.Context, call Call, pages descriptor.Pages, opts []runtime.CallOption) iter.Seq2[T, error] {
	list := paging.NewList(ctx, call, pages, opts)
	return func(yield func(T, error) bool) {
		item := new(T)
		list.Each(item, func(err error) bool { return yield(*item, err) })
	}
}

// Events yields the events of a response.
func Events[T any](ctx context.Context, call Call, stream descriptor.Stream, opts []runtime.CallOption) iter.Seq2[runtime.Event[T], error] {
	return events.All[T](ctx, call, stream, opts)
}

// Wait reads a job until it has ended, and returns the last result.
func Wait[R any](ctx context.Context, call Call, binding *descriptor.Wait, opts []runtime.CallOption) (*R, error) {
	result := new(R)
	return ifEnded(result, jobs.Wait(ctx, call, binding, opts, nil, result))
}

// StartAndWait is Wait for the job that a call starts. S is the result of that call.
func StartAndWait[S, R any](ctx context.Context, call Call, binding *descriptor.Wait, opts []runtime.CallOption) (*R, error) {
	result := new(R)
	return ifEnded(result, jobs.Wait(ctx, call, binding, opts, new(S), result))
}

func ifEnded[R any](result *R, err error) (*R, error) {
	if err != nil && !errors.Is(err, runtime.ErrJobFailed) {
		return nil, err
	}
	return result, err
}

// Download binds a call to its x-tenaz-download.
func Download(call Call, binding *descriptor.Download) *download.Download {
	return (*download.Download)(downloads.NewVerified(call, binding))
}

// Resumable binds a call that returns a stream. digestHeader is where its
// x-tenaz-download finds the SHA-256, or "".
func Resumable(call Call, digestHeader string) *download.Resumable {
	return (*download.Resumable)(downloads.NewResumable(call, digestHeader))
}

// UploadInParts binds the call that opens an upload to its x-tenaz-upload.
func UploadInParts[R any](call Call, binding *descriptor.Parts) *upload.Upload[R] {
	return (*upload.Upload[R])(uploads.InParts(call, binding))
}

// UploadByTus binds the call that creates a tus upload.
func UploadByTus(call Call) *upload.Upload[upload.Receipt] {
	return (*upload.Upload[upload.Receipt])(uploads.ByTus(call))
}
