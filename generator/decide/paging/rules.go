package paging

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/fields"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// detectPages finds paging from the names and descriptions that APIs have in
// common. Where they leave it open there is no iterator: a wrong one loses items.
func (d *Decider) detectPages(op *operations.Operation) *contract.Pages {
	l := d.listingOf(op)
	if l.body == nil || op.IfMatch != nil && op.IfMatch.Required || op.IsWrite() && op.Method != http.MethodPost {
		return nil
	}
	if p := d.byUsualNames(l); p != nil {
		return p
	}
	return byNextAnywhere(l)
}

func (l listing) withItems() *contract.Pages {
	p := &contract.Pages{}
	var found bool
	if p.Items, p.Item, found = l.items(); !found {
		return nil
	}
	p.More = fields.Named(l.outputs(), fields.IsFlag, "hasmore", "hasnext", "hasnextpage", "more", "moreresults", "moreavailable", "nextpage", "istruncated").At
	p.Done = fields.Named(l.outputs(), fields.IsFlag, "done", "islast", "islastpage", "lastpage").At
	return p
}

func (d *Decider) byUsualNames(l listing) *contract.Pages {
	op, p := l.op, l.withItems()
	var rule string
	switch {
	case p == nil:
		return nil
	case l.byCursor(p):
		rule = "cursor"
	case op.IsWrite() && !l.size().Exists(), l.isResource(p.Items):
		return nil
	case l.byURL(p):
		rule = "next-url"
	case op.IsWrite():
		return nil
	case l.byLinkHeader(p):
		rule = "link-header"
	case l.byLastItem(p):
		rule = "last-item"
	case d.byNumber(l, p):
		rule = "number"
	case d.byUnlistedCursor(l, p):
		rule = "unlisted-cursor"
	default:
		return nil
	}
	return l.found(p, rule)
}

func (l listing) found(p *contract.Pages, rule string) *contract.Pages {
	from := l.op.ResultResponses()[0].Pointer
	if p.Into.In != 0 {
		from = l.op.PointerOf(p.Into)
	}
	l.op.Record("pages", rule, from)
	return p
}

// cursorInputs are the names of parameters that take a cursor, the plainest first.
var cursorInputs = []string{
	"cursor", "pagecursor", "pagetoken", "nextpagetoken", "nexttoken", "nextcursor", "startcursor", "continuationtoken", "continuation",
	"paginationtoken", "paginationkey", "skiptoken", "continue", "iterator", "marker", "nextpage", "next",
	"startingafter", "startafter", "pageafter", "after", "page", "offset", "start",
}

var (
	nextCursor = regexp.MustCompile(`^(next(page)?(cursor|token|marker|offset|key)?|next(continuation|pagination)token|endcursor)$`)
	nextURL    = regexp.MustCompile(`^(odata)?next(page)?(ur[il]|link|href)$`)
	saysURL    = regexp.MustCompile(`(?i)\b(ur[il]|link|path)\b`)
	saysCursor = regexp.MustCompile(`(?i)\b(cursor|token|marker)\b`)
	saysEcho   = regexp.MustCompile(`(?i)\b(current (page|cursor|request)|(was|were) (used|sent|given|provided|supplied)|echo)`)
	saysAlone  = regexp.MustCompile(`(?i)\bno other (query )?param`)
)

func isURL(s fields.Field) bool {
	switch {
	case !s.Is(contract.String):
		return false
	case s.Name == "next", s.Name == "nextpage":
		return s.URL || s.Parent == "links" || saysURL.MatchString(s.Doc) && !saysCursor.MatchString(s.Doc)
	}
	return nextURL.MatchString(s.Name) || s.URL && nextCursor.MatchString(s.Name) || strings.HasPrefix(s.Parent, "next") && slices.Contains([]string{"href", "url", "uri", "link"}, s.Name)
}

func isCursorInput(s fields.Field) bool { return s.Is(contract.String) || s.IsNumber() }

var saysSwitched = regexp.MustCompile("(?i)\\brequires `?(\\w+)`? to be (set|true)")

// isSwitchedOff reports whether a parameter is ignored until another is set.
func (l listing) isSwitchedOff(in fields.Field) bool {
	match := saysSwitched.FindStringSubmatch(in.Doc)
	return match != nil && fields.Named(l.inputs, fields.Field.Exists, document.Squash(match[1])).Exists()
}

// byCursor looks for a value of the response that one parameter takes back.
func (l listing) byCursor(p *contract.Pages) bool {
	pairings := []func(out, in fields.Field) bool{
		func(out, in fields.Field) bool {
			return out.Name == "next"+in.Name || out.Name == in.Name && strings.HasPrefix(out.Parent, "next")
		},
		func(out, in fields.Field) bool {
			return out.Is(contract.String) && (nextCursor.MatchString(out.Name) || strings.HasPrefix(out.Parent, "next") && saysCursor.MatchString(out.Name))
		},
		func(out, in fields.Field) bool {
			// These names in a response mostly repeat what the request said.
			echoes := slices.Contains([]string{"page", "offset", "start", "marker", "startcursor", "startafter", "startingafter", "pageafter"}, in.Name) ||
				in.Name == "after" && out.Parent == ""
			return out.Name == in.Name && !echoes && !saysEcho.MatchString(out.Doc)
		},
	}
	for _, paired := range pairings {
		for _, name := range cursorInputs {
			in := fields.Named(l.inputs, isCursorInput, name)
			if !in.Exists() || l.isSwitchedOff(in) {
				continue
			}
			for _, out := range l.outputs() {
				if (out.Is(contract.String) && in.Is(contract.String) || out.IsNumber() && in.IsNumber()) && !isURL(out) && paired(out, in) {
					p.By, p.Next, p.Into, p.Alone = descriptor.ByCursor, []descriptor.Place{out.At}, in.At, saysAlone.MatchString(in.Doc)
					return true
				}
			}
		}
	}
	return false
}

func (l listing) hasPagingInput() bool {
	return l.size().Exists() || fields.Named(l.inputs, isCursorInput, cursorInputs...).Exists()
}

// byURL looks for the address of the next page in the response.
func (l listing) byURL(p *contract.Pages) bool {
	// A text that no parameter can take back is of use only as a link.
	implied := l.hasPagingInput()
	for _, out := range l.outputs() {
		bare := out.Is(contract.String) && (out.Name == "next" || out.Name == "nextpage") && !saysCursor.MatchString(out.Doc)
		if isURL(out) || bare && implied {
			p.By, p.Next = descriptor.ByLink, []descriptor.Place{out.At}
			return true
		}
	}
	return false
}

var saysLinkHeader = regexp.MustCompile("(?i)\\blink[`'\"]? (response )?header")

func (l listing) byLinkHeader(p *contract.Pages) bool {
	described := fields.Named(l.inputs, func(s fields.Field) bool { return saysLinkHeader.MatchString(s.Doc) }, cursorInputs...).Exists()
	if !described && (!l.declares(linkHeader) || p.Items != "" && !l.hasPagingInput() && !l.isBare(p.Items)) {
		return false
	}
	p.By = descriptor.ByLink
	return true
}

// isBare reports whether the response holds nothing but the list and facts about it.
func (l listing) isBare(items string) bool {
	return !slices.ContainsFunc(l.members, func(s fields.Field) bool {
		return s.Depth == 1 && s.At.Name != items && !aboutTheList.MatchString(s.Name)
	})
}

var saysID = regexp.MustCompile(`(?i)\b(id|identifier)\b`)

// byLastItem looks for a parameter that takes the id of the last item seen.
func (l listing) byLastItem(p *contract.Pages) bool {
	in := fields.Named(l.inputs, isCursorInput, "startingafter", "startafter", "pageafter", "afterid", "after")
	last := fields.Named(l.members, isCursorInput, "lastid")
	// Without a flag, "after" may be a filter on a list that runs newest first.
	pages := p.More.In != 0 || in.Name != "after" && in.Name != "afterid"
	takesID := saysID.MatchString(in.Doc) || in.Name == "afterid" || p.More.In != 0 && (in.Name == "startingafter" || saysCursor.MatchString(in.Doc))
	id := p.Item.At("/id")
	switch {
	case !in.Exists():
		return false
	case !last.Exists() && pages && fields.Named(fields.Properties(p.Item, 1), isCursorInput, "cursor").At.Name == "/cursor":
		p.ItemID = "/cursor"
	case id != nil && (last.Exists() || pages && takesID):
		p.ItemID = "/id"
		p.Back = fields.Named(l.inputs, isCursorInput, "endingbefore", "endbefore", "pagebefore", "beforeid", "before").At
	case !last.Exists():
		return false
	}
	if p.By, p.Into = descriptor.ByCursor, in.At; last.Exists() {
		p.Next = []descriptor.Place{last.At}
	}
	return true
}

var countsPages = regexp.MustCompile(`(?i)\b(page number|number of pages|pages to skip)`)

// byNumber needs to know where the count starts: a guess would skip or repeat a page.
func (d *Decider) byNumber(l listing, p *contract.Pages) bool {
	page := fields.Named(l.inputs, fields.Field.IsNumber, "page", "pagenumber", "pagenum", "pageno", "pageindex")
	offset := fields.Named(l.inputs, fields.Field.IsNumber, "offset", "pageoffset", "skip", "startat", "startindex", "start")
	firstPage, pageKnown := d.firstNumber(l.op, page.At)
	firstItem, itemKnown := d.firstNumber(l.op, offset.At)
	switch {
	case pageKnown:
		p.By, p.Into, p.First = descriptor.ByPage, page.At, firstPage
		p.TotalPages = fields.Named(l.outputs(), fields.Field.IsNumber, "totalpages", "pagecount", "lastpage").At
	case offset.Exists() && l.size().Exists() && !countsPages.MatchString(offset.Doc) && (itemKnown || !strings.HasPrefix(offset.Name, "start")):
		p.By, p.Into, p.First = descriptor.ByOffset, offset.At, firstItem
	default:
		return false
	}
	counts := func(s fields.Field) bool {
		return s.IsNumber() && (s.Name != "total" || s.Is(contract.Int, contract.Uint))
	}
	p.Total = fields.Named(l.outputs(), counts, "totalcount", "totalitems", "totalresults", "totalrecords", "totalelements", "total").At
	return true
}

var firstNumbers = [...]*regexp.Regexp{
	regexp.MustCompile(`(?i)\b((0|zero)[- ](based|indexed)|(start(s|ing)?|counted|numbered) (at|from|with) (0|zero)|first page is 0)\b`),
	regexp.MustCompile(`(?i)\b((1|one)[- ](based|indexed)|(start(s|ing)?|counted|numbered) (at|from|with) (1|one)|first page is 1|page=1)\b`),
}

// firstNumber returns the 0 or 1 that a parameter counts from, if the document says.
func (d *Decider) firstNumber(op *operations.Operation, at descriptor.Place) (first int64, known bool) {
	p := op.ParameterAt(at)
	if p == nil {
		return 0, false
	}
	for first, says := range firstNumbers {
		if says.MatchString(p.Description) || says.MatchString(d.schemas.Merged(p.Written).Doc) {
			return int64(first), true
		}
	}
	if schema := p.Written.Schema; schema != nil {
		if number, ok := map[string]int64{"0": 0, "1": 1}[fmt.Sprint(schema.Default)]; ok {
			return number, true
		}
		if schema.Min != nil && *schema.Min == 1 {
			return 1, true
		}
	}
	return 0, false
}

var (
	saysReturned = regexp.MustCompile(`(?i)\b(returned|previous (response|request|call|page))`)
	quotedNext   = regexp.MustCompile("`(next\\w*)`")
)

// byUnlistedCursor serves documents whose schemas leave out the cursor, while
// their prose names the one member that holds it.
func (d *Decider) byUnlistedCursor(l listing, p *contract.Pages) bool {
	returned := func(s fields.Field) bool {
		return s.Is(contract.String) && saysCursor.MatchString(s.Doc) && saysReturned.MatchString(s.Doc)
	}
	in := fields.Named(l.inputs, returned, cursorInputs...)
	if !in.Exists() || p.Items == "" || in.At.In != descriptor.InQuery {
		return false
	}
	if d.nextInProse == nil {
		d.nextInProse = []string{}
		for _, op := range d.operations {
			for _, match := range quotedNext.FindAllStringSubmatch(op.Spec.Description, -1) {
				d.nextInProse = ordered.Add(d.nextInProse, match[1])
			}
		}
	}
	if len(d.nextInProse) != 1 || !nextCursor.MatchString(document.Squash(d.nextInProse[0])) {
		return false
	}
	member := jsonptr.Below("", d.nextInProse[0])
	p.By, p.Into, p.Size = descriptor.ByCursor, in.At, l.size().At
	p.Next = []descriptor.Place{{In: descriptor.InBody, Name: jsonptr.Below(member, in.At.Name)}, {In: descriptor.InBody, Name: member}}
	return true
}
