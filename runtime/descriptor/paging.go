package descriptor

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
