package keygrammar

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
)

const (
	// allowance bounds one search, in elementary steps: some tens of milliseconds.
	allowance = 3_000_000
	// stateCost is what building a state is charged, beyond its threads.
	stateCost      = 32
	largestProgram = 300_000
)

// machine runs several expressions in step, as one deterministic automaton
// whose states are built when they are first reached.
type machine struct {
	program []syntax.Inst // of all the expressions, one after another
	exprs   []expression
	symbols []symbol
	start   *state

	states     map[string]*state
	wordsCount bool  // some expression has \b or \B
	visited    []int // for each instruction, the last pass that reached it
	pass       int
	work       int // steps left
}

// expression is a part of the program, from first up to end.
type expression struct {
	first, end uint32
	wanted     bool // it must match, as against must not
	rival      bool
}

type state struct {
	threads  []uint32 // sorted, and waiting to follow their empty moves
	previous rune     // stands for the class of the last character; -1 at the start
	next     []*state // by symbol; nil until asked for

	accepts      bool
	rivalAccepts bool
	dead         bool // no further text is accepted
}

// newMachine builds the automaton of own. It also follows rival, whose verdict
// is kept apart.
func newMachine(own, rival checks) (*machine, error) {
	m := &machine{states: map[string]*state{}, work: allowance}
	var entries []uint32
	for i, exprs := range [][]string{own.must, own.mustNot, rival.must, rival.mustNot} {
		for _, expr := range exprs {
			entry, err := m.load(expr, expression{wanted: i%2 == 0, rival: i >= 2})
			if err != nil {
				return nil, err
			}
			entries = append(entries, entry)
		}
	}
	m.symbols = partition(m.program)
	m.visited = make([]int, len(m.program))
	m.start = m.state(entries, -1)
	return m, nil
}

func (m *machine) load(expr string, e expression) (entry uint32, err error) {
	tree, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		return 0, err
	}
	prog, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return 0, err
	}
	if len(m.program)+len(prog.Inst) > largestProgram {
		return 0, errTooComplex
	}
	e.first = uint32(len(m.program))
	for _, inst := range prog.Inst {
		inst.Out += e.first
		switch inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			inst.Arg += e.first
		case syntax.InstEmptyWidth:
			m.wordsCount = m.wordsCount || syntax.EmptyOp(inst.Arg)&(syntax.EmptyWordBoundary|syntax.EmptyNoWordBoundary) != 0
		}
		m.program = append(m.program, inst)
	}
	e.end = uint32(len(m.program))
	m.exprs = append(m.exprs, e)
	return e.first + uint32(prog.Start), nil
}

func (m *machine) exhausted() bool { return m.work < 0 }

func (m *machine) step(from *state, symbol int) *state {
	m.work--
	if from.next == nil {
		from.next = make([]*state, len(m.symbols))
		m.work -= len(m.symbols)
	}
	if from.next[symbol] == nil {
		r := m.symbols[symbol].sample
		var threads []uint32
		for _, pc := range m.closure(from, r) {
			if inst := &m.program[pc]; inst.Op != syntax.InstMatch && inst.MatchRune(r) {
				threads = append(threads, inst.Out)
			}
		}
		previous := '-'
		if m.wordsCount && syntax.IsWordChar(r) {
			previous = 'a'
		}
		from.next[symbol] = m.state(threads, previous)
	}
	return from.next[symbol]
}

// closure follows the empty moves that are open before the character next, or
// before the end if that is -1.
func (m *machine) closure(s *state, next rune) []uint32 {
	m.pass++
	open := syntax.EmptyOpContext(s.previous, next)
	var reached []uint32
	for todo := slices.Clone(s.threads); len(todo) > 0; m.work-- {
		pc := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if m.visited[pc] == m.pass {
			continue
		}
		m.visited[pc] = m.pass
		switch inst := &m.program[pc]; inst.Op {
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, inst.Out, inst.Arg)
		case syntax.InstNop, syntax.InstCapture:
			todo = append(todo, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^open == 0 {
				todo = append(todo, inst.Out)
			}
		default:
			reached = append(reached, pc)
		}
	}
	return reached
}

func (m *machine) state(threads []uint32, previous rune) *state {
	slices.Sort(threads)
	threads = slices.Compact(threads)
	name := []byte{byte(previous)}
	for _, pc := range threads {
		name = binary.AppendUvarint(name, uint64(pc))
	}
	if s := m.states[string(name)]; s != nil {
		return s
	}
	m.work -= stateCost + len(m.exprs)
	s := &state{threads: threads, previous: previous, accepts: true, rivalAccepts: true}
	m.states[string(name)] = s
	matches := slices.DeleteFunc(m.closure(s, -1), func(pc uint32) bool { return m.program[pc].Op != syntax.InstMatch })
	slices.Sort(matches)
	for _, e := range m.exprs {
		holds := e.hasAny(matches) == e.wanted
		if e.rival {
			s.rivalAccepts = s.rivalAccepts && holds
			continue
		}
		s.accepts = s.accepts && holds
		s.dead = s.dead || e.wanted && !e.hasAny(threads)
	}
	return s
}

func (e expression) hasAny(sorted []uint32) bool {
	i, _ := slices.BinarySearch(sorted, e.first)
	return i < len(sorted) && sorted[i] < e.end
}

// advance gives every state that some string of the shape leads to from those
// given. It fails if one is dead, or if the work runs out.
func (m *machine) advance(from []*state, s shape) (to []*state, ok bool) {
	seen := map[*state]bool{}
	for _, symbols := range s {
		clear(seen)
		var next []*state
		for _, at := range from {
			for _, symbol := range symbols {
				to := m.step(at, symbol)
				if to.dead || m.exhausted() {
					return nil, false
				}
				if !seen[to] {
					seen[to] = true
					next = append(next, to)
				}
			}
		}
		from = next
	}
	return from, true
}

// fits proves that every string of the shape is accepted, from each state given.
func (m *machine) fits(from []*state, s shape) bool {
	ends, ok := m.advance(from, s)
	return ok && !slices.ContainsFunc(ends, func(end *state) bool { return !end.accepts })
}
