package reliability

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"

	"golang.org/x/net/http2"
	"golang.org/x/net/http2/hpack"
)

// frameFault answers a whole request with frames that net/http's server never
// sends on demand. commit lets the request take effect.
type frameFault func(f *http2.Framer, stream uint32, commit func()) error

func refuseStream(f *http2.Framer, stream uint32, _ func()) error {
	return f.WriteRSTStream(stream, http2.ErrCodeRefusedStream)
}

func goAway(f *http2.Framer, _ uint32, _ func()) error { return f.WriteGoAway(0, http2.ErrCodeNo, nil) }

// resetAfterCommit is a proxy that finds its upstream's response malformed
// (RFC 9113, section 8.1.1).
func resetAfterCommit(f *http2.Framer, stream uint32, commit func()) error {
	commit()
	return f.WriteRSTStream(stream, http2.ErrCodeProtocol)
}

func overHTTP2(fault frameFault) func(*trial) error {
	return func(t *trial) error {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.broken = err
			return err
		}
		defer listener.Close()
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				context.AfterFunc(t.ctx, func() { conn.Close() })
				go t.serveFrames(conn, fault) //nolint:errcheck // it ends when the connection does
			}
		}()
		t.setup.BaseURL, t.setup.HTTP2 = "http://"+listener.Addr().String(), true
		return t.create(unkeyed, "")
	}
}

// serveFrames takes one small POST at a time to the shop.
func (t *trial) serveFrames(conn net.Conn, fault frameFault) error {
	defer conn.Close()
	f := http2.NewFramer(conn, conn)
	_, err := io.CopyN(io.Discard, conn, int64(len(http2.ClientPreface)))
	if err = cmp.Or(err, f.WriteSettings(), f.WriteSettingsAck()); err != nil {
		return err
	}
	var body bytes.Buffer
	for err == nil {
		var frame http2.Frame
		frame, err = f.ReadFrame()
		data, isData := frame.(*http2.DataFrame)
		if !isData {
			continue
		}
		if body.Write(data.Data()); !data.StreamEnded() {
			continue
		}
		response := httptest.NewRecorder()
		commit := func() { t.shop.ServeHTTP(response, httptest.NewRequest(http.MethodPost, "/gifts", &body)) }
		if t.faults.Add(1) == 1 {
			err = fault(f, data.StreamID, commit)
		} else {
			commit()
			err = writeResponse(f, data.StreamID, response.Body.Bytes())
		}
		body.Reset()
	}
	return err
}

func writeResponse(f *http2.Framer, stream uint32, body []byte) error {
	var block bytes.Buffer
	fields := hpack.NewEncoder(&block)
	return cmp.Or(
		fields.WriteField(hpack.HeaderField{Name: ":status", Value: "200"}),
		fields.WriteField(hpack.HeaderField{Name: "content-type", Value: "application/json"}),
		f.WriteHeaders(http2.HeadersFrameParam{StreamID: stream, BlockFragment: block.Bytes(), EndHeaders: true}),
		f.WriteData(stream, true, body),
	)
}
