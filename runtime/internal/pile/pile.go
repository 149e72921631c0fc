// Package pile reads a body of unknown length in little more memory than it has
// bytes. A buffer that doubles takes up to four times as much.
package pile

import (
	"io"
	"slices"
)

const (
	smallestPiece = 2 << 10
	// Nothing larger is allocated on a server's word.
	largestGuess = 2 << 20
)

// Pile is bytes in pieces. The zero value is empty.
type Pile struct {
	pieces [][]byte
	size   int64
}

// Len returns the number of bytes.
func (p *Pile) Len() int64 { return p.size }

// Fill reads until the end, or until the pile has limit bytes. expected is the
// likely size, or not positive.
func (p *Pile) Fill(from io.Reader, expected, limit int64) error {
	for p.size < limit {
		last := len(p.pieces) - 1
		if last < 0 || len(p.pieces[last]) == cap(p.pieces[last]) {
			// One byte more lets the read that finds the end fit too.
			room := max(smallestPiece, p.size/4, min(expected-p.size+1, largestGuess))
			p.pieces = append(p.pieces, make([]byte, 0, min(room, limit-p.size)))
			last++
		}
		piece := p.pieces[last]
		free := piece[len(piece):cap(piece)]
		n, err := from.Read(free[:min(int64(len(free)), limit-p.size)])
		p.pieces[last], p.size = piece[:len(piece)+n], p.size+int64(n)
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

// Bytes joins the pieces. The result is the pile's own until Reset or Take.
func (p *Pile) Bytes() []byte {
	if len(p.pieces) == 0 {
		return nil
	}
	if len(p.pieces) > 1 {
		p.pieces = [][]byte{slices.Concat(p.pieces...)}
	}
	return p.pieces[0]
}

// Take returns bytes that are the caller's to keep, and empties the pile.
func (p *Pile) Take() []byte {
	whole := p.Bytes()
	if cap(whole) > 2*len(whole) {
		whole = slices.Clone(whole)
	} else {
		p.pieces = nil
	}
	p.Reset(largestGuess)
	return whole
}

// Reset empties the pile, and keeps at most so much room for its next use.
func (p *Pile) Reset(room int) {
	if p.size = 0; len(p.pieces) == 1 && cap(p.pieces[0]) <= room {
		p.pieces[0] = p.pieces[0][:0]
	} else {
		p.pieces = nil
	}
}
