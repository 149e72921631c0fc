package events

import (
	"errors"
	"slices"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/charset"
	"github.com/tenaz-go/tenaz/runtime/internal/jsonseq"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/sse"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// isFramed reports whether a response's media type is a form of the declared stream.
func isFramed(s *descriptor.Stream, media string) bool {
	if s.Media != "" {
		return jsonseq.IsMedia(media)
	}
	return media == eventStream
}

// eventsOf returns the func that reads the next event of a body, with the errors of sse.Reader.
func eventsOf(s *descriptor.Stream, body *send.Body) func() (sse.Event, error) {
	if s.Media == "" {
		reader := sse.NewReader(body, body.MaxEvent())
		reader.Signals = slices.Concat(s.EndEvents, s.ErrorEvents)
		if !s.PlainError {
			reader.Signals = append(reader.Signals, errorEvent)
		}
		return reader.Next
	}
	contentType := body.Header.Get("Content-Type")
	source, other := charset.Stream(charset.Other(contentType), body)
	reader := jsonseq.NewReader(source, wire.MediaType(contentType), body.MaxEvent())
	return func() (sse.Event, error) {
		value, err := reader.Next()
		if errors.Is(err, jsonseq.ErrTooLong) {
			err = sse.ErrTooLong
		}
		if err == nil && other != "" {
			if value, err = charset.Decode(other, value); err != nil {
				err = charset.ErrMisfit
			}
		}
		return sse.Event{Name: "message", Data: value}, err
	}
}
