package descriptor

// Stream describes the events of an operation.
type Stream struct {
	// Media is the type of a sequence of JSON values, or "" for server-sent events.
	Media string
	// End is the data of the event that the stream must end with, or "".
	End string
	// Switch is where a request asks for a stream, and On the JSON that does so.
	Switch Place
	On     string
	// Framed says that the type may stand for a whole event, with the members
	// event and data, and not for its data alone.
	Framed bool
	// Failures says that the type has no room for an error, so an event that
	// reports one fails the call.
	Failures bool
	// EndEvents are the names or types of the events that end the stream well.
	// If there are any, a stream that closes without one was cut.
	EndEvents []string
	// ReadOn says that an ending event may not be the last, so the stream is read
	// until it closes.
	ReadOn bool
	// ErrorEvents are those that end it badly. So does "error", unless PlainError is set.
	ErrorEvents []string
	PlainError  bool
}

// Pages describes how an operation pages a list.
type Pages struct {
	// Items is the JSON pointer of the array in a page.
	Items string
	By    Paging
	// Next lists where a page may hold the cursor or URL of the next; the first
	// that has one counts. After them comes the Link header.
	Next []Place
	// Into takes the cursor, page number or offset.
	Into Place
	// ItemID points, within an item, to what serves as the cursor after it.
	ItemID string
	// Back takes the ItemID that a page ends before. If the caller sets it and
	// not Into, the list is walked backwards.
	Back Place
	// Alone says that a cursor goes without the other optional query parameters.
	Alone bool
	// Size is the parameter that limits a page. It is set where the document does
	// not promise Next, and a full page without it is then an error.
	Size Place
	// First is the number of the first page, or the offset of the first item.
	First int64
	// More and Done are booleans that say whether the list goes on or has ended.
	More, Done Place
	// Total and TotalPages count the items and pages of a numbered list.
	Total, TotalPages Place
	// Required names the properties that a page must have. Where there are none,
	// Optional names those that it may have.
	Required, Optional []string
}

// Paging is how one page leads to the next.
type Paging uint8

// The ways to page.
const (
	ByLink Paging = iota + 1
	ByCursor
	ByPage
	ByOffset
)

// SequenceMedia are the media types that have one JSON value on each line, or
// after each record separator. So has any type that ends in "+json-seq".
var SequenceMedia = []string{
	"application/x-ndjson", "application/ndjson", "application/jsonl", "application/x-jsonl",
	"application/jsonlines", "application/x-jsonlines", "application/json-lines", "application/json-seq",
}
