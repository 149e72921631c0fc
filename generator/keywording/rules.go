package keywording

// shorthands are parts of patterns. Each may use those before it.
var shorthands = []class{
	// NOUN is where the name of a thing stands, which may be any that the API has.
	{"NOUN", `REQUEST|THING|UNKNOWN|NAME|LINKED|OWN|OWNER`},
	{"THINGS", `(REQUEST|THING|OWN)`},
	{"THEKEY", `(DET? (UNIQUE|QUALITY)* KEY+|it|this|one)`},
	{"ADVERB", `(accidentally|unintentionally|inadvertently|safely|simply|automatically|always|just)`},
	{"AUX", `(BE|ADVERB)*`},
	{"AREPEAT", `(SAMEKEY|REPEAT|DUP|LATER|REUSE|already)`},
	// REST is what is said of a case that never arises for a generated client.
	{"REST", `(PLAIN|AND|AFFIRMED|NOT|MAY|IDEM|DEDUP|DUP|AGAIN|MANY|NEW|RUN|RERUN|AVOID|DETECT|IGNORE|REFUSE|REUSE|STATUS|NAME|ABSENT|
		treat|consider|risk|independent|independently|separately|normally|time|default|lead)`},
	{"LISTED", `PLAIN|UNKNOWN|NAME|COMMA|AND|RUN|REFUSE|OWNER|SUPPORT|feature|limit`},
	// HEDGE is what may not be left over even in a sentence that is about other things too.
	{"HEDGE", `NOT|WITHOUT|ONLY|IF|MAY|DUP|AGAIN|MANY|RERUN|IGNORE|ALARM|TRACE|METHOD|EXPIRE|OWNER|BUT|some|certain|limit|even|regardless|still|separately|independently|contact|before|after`},
	// OTHERUSE gives a key a use, which is an objection in a text that never affirms deduplication.
	{"OTHERUSE", `STORE|RETURN|ANSWER|record|(ensure|guarantee|allow|let|enable|help|control|purpose) (DET|CLIENT|SERVER|that|to|THING)|match (DET)? THINGS|
		(use|intend|design|mean) (to|for|as) (associate|mark|flag|tie|link|indicate|represent|compare|match|DET? (THING|BODY|business|CLIENT|SERVER))|for (your|our)`},
	{"NARROWED", `(AFFIRMED|SUPPORT) (PLAIN|SUPPORT)* (for|on|in|with|under|within|by|from|at) DET? (UNKNOWN|NAME|LINKED)|
		(AFFIRMED|KEY) BE+ (UNKNOWN|LINKED)|AFFIRMED (KEY|COMMA|BE|which|that|it)* (UNKNOWN|LINKED|NAME)|UNKNOWN (DET|of)* AFFIRMED|AREPEAT ~ (RUN|UNKNOWN)`},
}

// compounds join the words that act as one.
var compounds = []rule{
	{name: "a call", gives: "request", patterns: []string{`(api|http) (request|call)`}},
	{name: "the key's name", gives: "key", patterns: []string{`(IDEM|DEDUP|retry) KEY+`, `KEY de IDEM`}},
	{name: "a key that is sent again", gives: "SAMEKEY", patterns: []string{
		`(SAME+|FIRST+ (use|seen|sent|process|submit)?|REPEAT|DUP) KEY+`,
		`(REUSE|REPEAT) (of? DET)? (SAMEKEY|KEY+|it)`,
		`KEY+ (that|which)? BE* (FIRST BE* (use|seen|sent|process|submit|receive)|(use|seen|sent) (before|again|twice)|REUSE|REPEAT|already exist|match)`,
	}},
	{name: "however often", gives: "REPEAT", patterns: []string{`(no matter|(regardless|irrespective) of|however) (how)? (many|DET number of) time`}},
	{name: "once", gives: "ONCE", patterns: []string{`no more than once`}},
	{name: "more than once", gives: "AGAIN", patterns: []string{`more than (once|one time)`, `(MANY|NUMBER|DET (second|NUMBER)|any number of) time`}},
	{name: "more than one", gives: "MANY", patterns: []string{`more than one`}},
	{name: "once", gives: "ONCE", patterns: []string{`((only|exactly|just|at most) )?(once|(one|a single) time)( only)?`, `once and once`}},
	{name: "takes effect", gives: "RUN", patterns: []string{`take effect`, `carry out`, `(result|lead) (in|to)`}},
	{name: "a timeout", gives: "FAILURE", patterns: []string{`time out`, `FAILURE+ (REFUSE|issue)`, `NOT (receive|get|see) DET? ANSWER`, `FAILURE BE* (drop|fail|occur|happen)`, `(drop|fail) (connection|REQUEST)`, `server error`}},
	{name: "in case of", gives: "for", patterns: []string{`in (the )?(case|event) of`, `due to`, `because of`, `in order to`}},
	{name: "the operation's method among others", gives: "OWN", patterns: []string{`(METHOD (COMMA|AND)*)* OWN ((COMMA|AND)* METHOD)*`}},
	{name: "other methods", gives: "METHOD", patterns: []string{`METHOD ((COMMA|AND)* METHOD)+`}},
	{name: "no key", gives: "NOKEY", patterns: []string{
		`(if|when) THEKEY? BE* (ABSENT|NOT BE* GIVE) (or ABSENT)?`,
		`(if|when) CLIENT (omit|do not GIVE) THEKEY (COMMA? or GIVE DET ABSENT ~ COMMA)?`,
		`(if|when) no KEY+ BE* GIVE`,
		`without THEKEY`, `(omit|missing) THEKEY`,
	}},
}

// denials are the phrases that deny or limit with words that are harmless elsewhere.
var denials = []rule{
	{name: "makes no difference", patterns: []string{
		`(with or NOKEY|NOKEY (or|and) (with|GIVE|NOT))`, `NOKEY .* (the same|too|also|with (it|one))$`, `NOKEY .* (same as|as with|like)`,
		`(NOKEY|DIFFERENT|after|METHOD) .* (and|or|as|like) (so BE |with |for |on )?DET? (SAMEKEY|SAME|OWN) .* (NOT|IGNORE|RUN)`,
	}},
	{name: "the key shares the lot of its case", patterns: []string{`IGNORE (COMMA|AND)* ((so|as) BE|like|(along|together) with) THEKEY`, `KEY AND DET? (case|whitespace) BE* IGNORE`}},
	{name: "at least once", patterns: []string{`least ONCE`}},
	{name: "a new key for a retry", patterns: []string{
		`(new|UNIQUE|different|another) (KEY|one)* (for|on|per|with|IF|to|before|across) (DET|CLIENT)* REPEAT (COMMA|$|attempt)`,
		`(UNIQUE|new|different) KEY* (for|on|per|with) (each|every) (THINGS (AND|COMMA|include)+ DET?)? REPEAT`,
		`REPEAT THINGS? (BE|with|need|require|GIVE|MAKE|COMMA)+ DET? (new|fresh|different|another|own)`,
		`(NOT|AVOID) BE* (SAMEKEY|REUSE|GIVE DET SAMEKEY) (PLAIN|COMMA|even|IF)* REPEAT`, `change ~ REPEAT`,
	}},
	{name: "a repeat has an effect", patterns: []string{
		`(SAMEKEY|REPEAT|DUP) THINGS? (BE|all|also|always)* (MAKE|send|add|charge|debit) (a|an|one|its|their|THING|DET (CLIENT|customer|user))`,
		`(SAMEKEY|REPEAT|DUP) THINGS? BE+ (all|also|always)? (accept|allow|charge|debit|STORE) ($|AND|COMMA|as)`,
		`(SAMEKEY|REPEAT) THINGS? BE* (each|all)`, `(each|every) (REPEAT|THINGS) BE+ (DET? (UNIQUE|individual) THINGS|handle|accept|charge|sent)`,
		`REPEAT ~ (like|as) (any|a|an) (first|fresh|distinct|UNIQUE|THINGS)`, `(SAMEKEY|REPEAT) ~ (RETURN|get) DET? (fresh|distinct|own)`,
	}},
	{name: "the effect is repeated", patterns: []string{
		`(^|BUT|AND|COMMA|SAMEKEY) DET? (THING|action|operation) BE+ (repeat|reissue|resent)`, `(REPEAT|SAMEKEY) ~ (repeat|resend|reissue) DET (side)? THING`,
	}},
	{name: "left to the client", patterns: []string{
		`CLIENT (BE|need|to|want)* (DEDUP|DETECT|IGNORE)`, `CLIENT (must|should|need to|have to) (AVOID|handle|implement|enforce|(ensure|guarantee) (IDEM|DEDUP))`,
		`(IDEM|DEDUP|DUP) (PLAIN|RUN|DETECT|AVOID)* ((by|up to) DET? CLIENT|(on|at|in) (DET? CLIENT|your) (side|end|own|SERVER|code|$))`,
		`(CLIENT side|your own) (IDEM|DEDUP|DUP)`, `(IDEM|DEDUP|DUP) ~ yourself`,
	}},
	{name: "asked of the server, or only tried", patterns: []string{`SERVER (should|BE (recommend|encourage|advise|suggest))`, `(recommend|suggest|encourage|advise) that? DET? SERVER`, `(try|attempt) to (DEDUP|AVOID|DETECT|ENSURE|IGNORE)`, `^ THEKEY? should (AVOID|DEDUP)`}},
	{name: "in the past or to come", patterns: []string{`(IDEM|DEDUP) (will|was|were|had|shall|should|BE to)`, `(to|will) be (implement|add|SUPPORT|offer|enable|enforce|define)`, `^ THEKEY? (was|were|previously|originally|ONCE) (use|AVOID|DEDUP|SUPPORT|ENSURE)`, `(was|were) DEDUP`}},
	{name: "within one request", patterns: []string{`(DUP|DEDUP) (DET|THING|BODY)* (within|in|of) (DET|SAME|single)* (batch|file|BODY|upload|page|request $)`}},
	{name: "within one server or connection", patterns: []string{`(SAME|single|per|one|each|individual|specific|particular) (SERVER|connection|session|process)`, `within DET? (connection|session|process|request)`}},
	{name: "needs something else", patterns: []string{
		`(require|need) DET? (THING|NAME|OWNER|version|SERVER version)`, `(require|need) DET (IDEM|DEDUP)`, `add on`, `(must|need to|to) BE* enable`, `(IDEM|DEDUP) BE* (optional|require DET? (THING|BODY|NAME))`,
		`(optional|optionally) (DEDUP|SUPPORT|enforce)`, `(IDEM|DEDUP) ~ (on|upon|by) request $`, `(from|in|with|for|on|as of) (SERVER version|version NUMBER (and|or|of|$))`,
		`(in|with) a later`, `(for|on|by) (most|specific|particular|internal|standard|business) (THINGS|CLIENT|SERVER|use|OWNER)`, `most (REPEAT|DUP|case|THINGS)`,
		`(usually|typically) (DEDUP|AVOID|DETECT|IGNORE|SAFE|IDEM|RETURN)`, `(IDEM|DEDUP|DUP) ~ (for|on) THINGS+ (under|over|up to|with (less|fewer|more))`,
	}},
	{name: "an idle key", patterns: []string{`(KEY|it) BE+ (unused|just|simply) ($|AND|COMMA|by|accept|STORE)`, `(^|COMMA|AND|BUT) unused ($|COMMA|by|AND)`, `(accept|STORE) ~ BUT`, `(just|simply) (a|an|STORE|RETURN DET? KEY)`}},
}

// harmless lists, in the order of their use, the phrases that leave a key as it is.
var harmless = []rule{
	{name: "a remark on case", patterns: []string{
		`(case|whitespace|space|hyphen) (of DET KEY)? BE* (IGNORE|NOT matter|matter|remove)`, `(ignore|(regardless|irrespective) of|WITHOUT regard (to|for)) (FORM|DET)* (case|whitespace)`, `(case|uppercase|lowercase) (letter|character|KEY)? BE+ (treat|consider) (alike|as? DET? SAME)`,
		`case (DIFFERENT|(make|BE) no DIFFERENT)? BE* IGNORE`, `NOT case sensitive`,
		`(treat|consider|DETECT)? BE* case (sensitive|insensitive)`,
	}},
	{name: "a remark on form", patterns: []string{
		`NOT BE* (exceed|ABSENT|(longer|more|less|fewer) than|contain ~ FORM)`, `limit (PREP|COMMA|DET|FORM|BE)* NUMBER`, `FORM limit`, `non empty`, `exceed NUMBER`,
		`only (contain|use|accept|consist of)? (FORM|AND|COMMA)* (character|letter|digit|ascii|alphanumeric)`, `(character|letter|digit|ascii|alphanumeric|hyphen|underscore|dash) only`,
		`MAY (contain|consist|FINE|be (any|up to|at most|less|NUMBER|DET? KEY))`, `if FORM+ BE+ use`, `(no|WITHOUT) (space|whitespace|hyphen|dash)`,
		`(NOT|AVOID) BE* (GIVE|contain|STORE) (sensitive|personal|secret|AND)+`, `(or|and) (DET|some)? (other|another) (UNIQUE|QUALITY)+`, `any other (UNIQUE|QUALITY)+`,
	}},
	{name: "an example or a link", patterns: []string{`(example|like|such as) COMMA? (NAME|UNKNOWN|THING|NUMBER)* (NAME|NUMBER)`, `^ example COMMA NOUN+ $`}},
	{name: "an example or a link", given: `SEE|see`, patterns: []string{`LINKED`, `for (more )?help (UNKNOWN|with)`}},
	{name: "who makes the key", patterns: []string{
		`NOT BE* generate by SERVER`, `SERVER BE* NOT generate`, `CLIENT MAY`, `your (own)? internal`, `recommend (for|in) production`, `MAY optionally`, `MAY be (provide|supply|specify|sent|omit)`,
		`create (DET|UNIQUE|QUALITY|new)* KEY`, `create by DET? CLIENT`, `(by|in) your (application|app)`, `CLIENT BE* create`, `you BE* work in`,
	}},

	{name: "the case of a repeat", patterns: []string{`(if|when|whenever) DET? DUP (THINGS|KEY)? BE+ (DETECT|GIVE)`}},
	{name: "prevents duplicates", gives: "AFFIRMED", patterns: []string{
		`AVOID (PLAIN|RUN|risk)* (DUP|MANY) (RUN|NOUN){0,2}`, `AVOID (PLAIN|RUN|NOUN)* (AGAIN|RERUN|DUP)`, `AVOID (PLAIN* RUN)? DET NEW NOUN`,
		`(DETECT|IGNORE|identify|reject|handle) (AND (DETECT|IGNORE|reject))? (of|for|out|DET|accidental)* (DUP|REPEAT|LATER|SAMEKEY)+ (RUN|NOUN)?`,
		`(DUP|REPEAT) THINGS? (DETECT|AVOID|suppression|handle|control)`, `AVOID against REPEAT`, `(tell|distinguish) DET? (REPEAT|DUP) from DET? new NOUN`,
	}},
	{name: "makes no duplicate", gives: "AFFIRMED", patterns: []string{
		`(NOT|WITHOUT|instead of|rather than) AUX (DET? (risk|worry|fear|concern) (of|about)? )?AUX (RUN|MAKE|GIVE|charge|have)? (PLAIN|RUN|NOUN){0,5}? AGAIN`,
		`(NOT|WITHOUT|instead of|rather than) AUX (DET? (risk|worry|fear|concern) (of|about)? )?AUX (RUN|MAKE|send|add|charge|have) (a|an|any)? (DUP|NEW|MANY) (side|RUN|NOUN|one){0,3}`,
		`(NOT|WITHOUT) DET? (risk|worry|fear|concern) (of|about)? (DET|accidental)? DUP (RUN|NOUN){0,2}`,
		`(WITHOUT|never|not BE+|BE not|instead of|rather than) (ADVERB|any|accidental)* (DUP|RERUN) (side|RUN|NOUN){0,2}`, `(instead of|rather than|WITHOUT) repeat`,
		`no (DUP|NEW) (side|NOUN){1,2} BE+ (RUN|MAKE|sent)`, `no DUP BE+ (RUN|MAKE|sent)`, `(no|WITHOUT|NOT (have|cause) any) ((DUP|additional|extra|further|unintended) side?|side) effect`,
	}},
	{name: "makes no duplicate", gives: "AFFIRMED", given: `SAMEKEY|REPEAT`, patterns: []string{`and nothing (new)? BE+ (RUN|RERUN|charge|sent)`, `no two THINGS ~ SAMEKEY BE+ both? RUN`, `NOT RERUN`}},
	{name: "takes effect once", gives: "AFFIRMED", patterns: []string{
		`(only BE*)? (RUN|send|sent|charge|MAKE|handle) (PLAIN|NOUN){0,4}? ONCE`, `ONCE (RUN|delivery|semantics|guarantee|behavior|behaviour)`,
		`(only|exactly|at most) (one|a single|the first) RUN`, `(only|exactly|at most) (one|a single|the first) (side|NOUN|one){0,2} (BE|UNKNOWN)* (RUN|MAKE|sent)`, `(only? RUN|RUN only|RUN (exactly|at most)) (one|a single|the first) NOUN{0,2}`,
	}},
	{name: "drops repeats", gives: "AFFIRMED", patterns: []string{
		`(DUP|REPEAT|LATER) (THINGS|one)* (PREP DET THINGS)? AUX (IGNORE|DETECT|reject|refuse|AVOID) (AND (IGNORE|reject))?`,
		`(DUP|REPEAT|LATER|MANY|DET? second)? (THINGS|REPEAT|DUP)+ (PREP|GIVE|DET|MAKE|BE)* SAMEKEY (AND DET? SAME? BODY)? (within DURATION)? AUX (IGNORE|DETECT|BE no effect|(BE DET?|treat as DET?) no op)`,
		`THINGS DUP BE IGNORE`, `(treat|consider|DETECT) (PLAIN)*? (DUP|REPEAT|(one|single|SAME) THINGS|as one)`, `(^|COMMA) (REPEAT|DUP) (DET? THINGS)? BE+ (no (further|additional)? effect|DET? no op)`,
	}},
	{name: "gives the first answer", gives: "AFFIRMED", patterns: []string{
		`(RETURN|get|receive|replay|give|produce) (with|back|of|DET|CLIENT)* (FIRST|SAME|STORE|record)+ (RUN|STORE|QUALITY|STATUS)* (ANSWER|NOUN)`, `(RETURN|replay) (it|them)? (for|on|to) DET? (LATER|REPEAT|DUP|SAMEKEY)+`,
		`(FIRST|SAME|STORE)+ (RUN|STORE|QUALITY|UNKNOWN)? (ANSWER|NOUN)+ AUX (RETURN|REPEAT)`, `(RETURN|REPEAT) DET (ANSWER|THING) (of|from|for) DET FIRST`,
	}},
	{name: "gives the first answer", gives: "AFFIRMED", patterns: []string{`(SAMEKEY|REPEAT ~|GIVE DET SAME THINGS) AGAIN AUX AFFIRMED`}},
	{name: "makes a retry safe", gives: "AFFIRMED", patterns: []string{`SAFE (to|for|request)? REPEAT`, `(REPEAT|SAMEKEY) ~ (SAFE|without (risk|fear|worry) $)`, `(allow|enable|let|SUPPORT) (CLIENT|for|to)* REPEAT`}},
	{name: "a method that needs no key", patterns: []string{
		`(IGNORE|NOT BE* (SUPPORT|GIVE|need|require|apply) THEKEY?|no effect) (on|for|in|with|by) METHOD REQUEST?`, `METHOD REQUEST? BE+ (REST|COMMA|nature|naturally|inherently|SUPPORT)*`,
		`METHOD REQUEST? ignore THEKEY`, `by default COMMA? all FINE`, `NOT use THEKEY (in|on|for) other request type`,
	}},
	{name: "the operation's method", given: `OWN`, patterns: []string{
		`only? (SUPPORT|apply|use|require|valid) only? (on|for|to|with|by) all? OWN REQUEST? only?`, `(for|on) OWN REQUEST? only`, `only (for|on) OWN REQUEST?`,
		`OWN REQUEST? SUPPORT`,
	}},
	{name: "needs a key to be idempotent", patterns: []string{`NOT IDEM by (default|nature)`, `NOT (naturally|inherently) IDEM`, `(make|for|of) non IDEM`}},
	{name: "names deduplication", gives: "AFFIRMED", patterns: []string{
		`(SUPPORT (DET|optional)*)? (IDEM|DEDUP) (RUN|NOUN){0,1}? (RUN|BE+ SUPPORT ($|via|through|use)|SUPPORT $)`, `(SUPPORT (DET|optional)*)? (IDEM|DEDUP)`,
	}},
	{name: "takes a key", patterns: []string{`SUPPORT (DET|optional)* (KEY|AFFIRMED)`, `(KEY|AFFIRMED) SUPPORT ($|to|AND|COMMA)`, `KEY BE+ SUPPORT ($|to)`}},

	{name: "the case of no key", patterns: []string{`NOKEY COMMA? REST*`, `^ (IGNORE|REFUSE|NOT BE* AFFIRMED) FINE $`, `ABSENT (or REFUSE)? KEY+ AUX (RETURN|REFUSE|RUN)`}},
	{name: "the case of another request", patterns: []string{
		`(with|for|across|between|BUT|AND|on) (DET|with)* (DIFFERENT|change|new|another) (logical|OWN|NOUN)? (BODY|REQUEST|THING|parameter|value|amount)+`,
		`(if|when) DET? (REQUEST|BODY|parameter)+ (DIFFERENT|change|BE* (DIFFERENT|NOT match))`, `(BODY|parameter) ~ (must|should) NOT change`, `any other value`, `(BODY|parameter) mismatch`, `(DIFFERENT|change) REQUEST? (BODY|parameter)`, `same other`,
	}},
	{name: "a key for each request", patterns: []string{
		`(NOT|AVOID) BE* (SAMEKEY|REUSE)`, `NOT BE* use (SAMEKEY|THEKEY)? (before|FINE|(for|with) (another|MANY) NOUN)`, `(must|should) NOT be use FINE`,
		`(new|DIFFERENT|separate) (UNIQUE)* (KEY|one) (RUN|MAKE|mean|BE+ treat as) DET? (NEW|DIFFERENT) NOUN`, `(new|DIFFERENT|separate) UNIQUE* KEY`, `(GIVE|MAKE) a new one`,
		`(each|every|per) new (logical)? NOUN`, `only (IF|to|for|on) (CLIENT BE*)? (REPEAT|AFFIRMED)`, `AVOID (possible)? collision`, `REUSE`, `among other`, `for (one|a single) REQUEST only`, `only for (one|a single) REQUEST`, `(as|so) long as it is UNIQUE`, `FINE otherwise`, `AVOID (unintended|accidental|DET)* (ANSWER|collision|conflict)`,
	}},
	{name: "what a key belongs to", patterns: []string{
		`((SCOPE BE*|UNIQUE|KEY) COMMA? (to|per|by|within|across|for each)|(STORE|AFFIRMED) per) ((DET|AND|COMMA|per|authenticate|SERVER key|identity|CLIENT|user|REQUEST|OWNER)* (OWNER|identity|CLIENT|user|REQUEST|key))`,
		`for a given OWNER`,
		`belong to DET? (OWNER|CLIENT) (COMMA not to DET? OWNER)?`, `(outlive|survive) DET? (OWNER|KEY)? rotation`, `OWNER SCOPE`, `UNIQUE (per|for (each|every)|to (each|this)|across (all|your)) (UNIQUE|logical)? NOUN{1,2}`, `per UNIQUE NOUN{1,2}`,
	}},
	{name: "a lifetime", given: `DURATION`, patterns: []string{
		`(request|extend|increase) (PLAIN|time)* DURATION by (speak|contact) (PLAIN|OWNER|manager|SUPPORT)*`,
		`KEY BE (IGNORE|NOT SUPPORT) after DURATION`, `(^|COMMA|AND|SAMEKEY) after (DURATION|that|this|which) (period|time|window)? (COMMA|EXPIRE|REST)*`, `after DURATION`, `(only|SUPPORT) (STORE|valid)? for (up to|at least)? DURATION`, `DURATION only`,
		`(time to )?EXPIRE (after|time)?`, `DURATION (after|since) (PLAIN|RUN)*`, `AVOID issue`, `short period of time`, `by default`,
	}},
	{name: "after the lifetime", patterns: []string{`(^ after (that|this|EXPIRE|THEKEY EXPIRE)|after (that|this) (period|time|window)) COMMA? REST*`, `within DET (AFFIRMED|EXPIRE)* window`}},
	{name: "a refusal of a misused key", given: `AREPEAT|DIFFERENT|NOKEY|ABSENT|FORM|MANY KEY|concurrent|progress|flight|FAILURE`, patterns: []string{
		`(RUN|RETURN|with)? (DET|http)* (REFUSE|STATUS)+ (COMMA? NAME)? THING?`, `(while|if|when) ~ (still|in) ~ (progress|flight|RUN)`, `(REQUEST|FIRST|one) BE* still? in (progress|flight)`, `in flight`, `concurrent`, `if MANY KEY`, `NOT allow`, `otherwise`,
	}},
	{name: "a length that looks like a status", patterns: []string{`STATUS FORM`, `FORM (PREP|COMMA|BE)* STATUS`}},
	{name: "the first try", patterns: []string{
		`(already|previously|originally|successfully) BE* RUN NOUN?`, `(was|were|been) (successfully)? RUN`, `FIRST (THINGS|one) (PREP DET given? KEY)? BE+ RUN normally?`,
		`(request|call|attempt) to RUN (DET? NOUN{1,2})?`, `(when|on|for|to) RUN (or update)? (a|an)? THING`, `THING (creation|execution)`, `(ANSWER|REQUEST) of DET FIRST RUN`,
	}},
	{name: "the case of a repeat", given: `AFFIRMED|AREPEAT|SAME BODY`, patterns: []string{
		`(try|attempt|GIVE|MAKE) (it|DET THINGS|DET SAME THINGS)? AGAIN with DET SAMEKEY`, `(MANY|DET second|another|DUP) identical? REQUEST (PREP|GIVE|DET|BE|MAKE)* (SAMEKEY|SAME BODY)`,
	}},
	{name: "the case of a repeat", given: `AFFIRMED|REFUSE|STATUS`, patterns: []string{
		`(^|even|COMMA|AND) (if|when|whenever) (PLAIN|FINE|AND|MANY|second|another|DUP)* (SAMEKEY|FINE|SAME|REPEAT|DUP|GIVE AGAIN|fail|already|with DET KEY) (PLAIN|AND|AGAIN|fail)*`,
		`(GIVE|MAKE|REPEAT|call) (DET? (SAMEKEY|SAME NOUN|THINGS)|it) AGAIN (with|use|under) DET (SAMEKEY|KEY)`, `(GIVE|REPEAT|MAKE) DET? (SAMEKEY|SAME THINGS) AGAIN`,
		`(MANY|DET (second|LATER)|another|DUP) (SAME)? THINGS (PREP|GIVE|DET|BE|MAKE)* (KEY|SAMEKEY)`, `(for|as a?) DUP`, `DUP REQUEST AUX AFFIRMED`, `(MANY|DUP) (SAME)? (REPEAT|SAME REQUEST)`,
	}},
	{name: "a refusal of a repeat", given: `SAMEKEY`, patterns: []string{`as a? DUP`, `DUP REQUEST (PREP|GIVE|DET)* SAMEKEY`}},
	{name: "a condition that a repeat meets", patterns: []string{
		`(if|when|whenever) THEKEY? BE* (provide|supply|specify|present|set|include|sent|give|given|use|pass) ($|COMMA|DET|CLIENT|SERVER|it|AFFIRMED|AREPEAT|FINE)`,
		`(if|when|whenever) (CLIENT|DET THINGS) GIVE THEKEY`, `if CLIENT (want|wish|need) to RUN? DET? (AFFIRMED|REPEAT)`, `if CLIENT BE* (unsure|uncertain|NOT UNKNOWN) (whether|if) (PLAIN|NOUN)*`,
		`even? (if|when|whenever) (PLAIN|NOUN){0,8}? (SAMEKEY|REPEAT|FAILURE)`, `even? (if|when) (CLIENT want to|DET THINGS|it) (PLAIN)*? (FINE|AFFIRMED|fail)`,
		`(after|on|even after) DET? FAILURE`, `(before|after) (DET FIRST REQUEST|GIVE)`, `(keep it)? until CLIENT (get|receive) DET? ANSWER`,
	}},
	{name: "the name of a thing", patterns: []string{
		`(this|each|every|particular|individual|logical) (UNKNOWN|NAME|LINKED){1,2} REQUEST`, `(KEY|UNIQUE) (for|of|to) (this|each|every) UNKNOWN`, `(identify|of|for|make) (the|a|an) (NAME|LINKED|UNKNOWN) REQUEST`, `NAME REQUEST`,
		`(identify|identifier for) (this|the|a) UNKNOWN`, `this individual UNKNOWN`,
	}},
	{name: "the name of a thing", given: `AFFIRMED`, patterns: []string{`(ENSURE that?|GIVE|RETURN|REPEAT|of) DET (FIRST|SAME)? UNKNOWN`}},
	{name: "send the same key again", patterns: []string{
		`(GIVE|STORE|REPEAT) ~ SAMEKEY (AND DET? SAME? BODY)? ($|(for|on|across|to|with|in) (DET|LATER)* REPEAT)`, `(KEY|SAME|SAMEKEY|it) (for|across|on|to|between) (DET|request|LATER)* REPEAT`, `^ SAMEKEY (for|on) DET SAME`,
	}},
	{name: "a further use of the key", given: `also`, gives: "STORE", patterns: []string{`TRACE`}},
	{name: "what the operation does", from: OnOperation, patterns: []string{`^ (RUN|GIVE|THING|UNKNOWN) (a|an) new? NOUN{1,2} (with|use|under|COMMA|AFFIRMED)`}},
	{name: "a list of features", from: OnAPI, patterns: []string{`^ LISTED* COMMA (AFFIRMED|key) (COMMA|AND) LISTED* $`}},
	{name: "the operations that take a key", from: OnAPI, patterns: []string{`(some|certain|MANY) (OWN|SERVER)? REQUEST (FINE|AFFIRMED|accept|require)`}},
}

// remainders are the objections that plain words can still hold once the harmless phrases are taken out.
var remainders = []rule{
	{name: "says something else of a repeat", unless: `AFFIRMED|FINE`, patterns: []string{`SAMEKEY|REPEAT`}},
	{name: "a proviso", patterns: []string{`(as|so) long as`, `provide that`}},
	{name: "says nothing that is said of keys", unless: `AFFIRMED|FINE|KEY|REQUEST|identify|UNIQUE|FORM|SEE|see|RETURN|DURATION|NUMBER|OWN|optional|require|mandatory|recommend|note|important|example|link|practice`, patterns: []string{`PLAIN+`}},
	{name: "a contrast", patterns: []string{`AFFIRMED .* BUT`, `^ BUT`}},
	{name: "for some calls", patterns: []string{
		`AFFIRMED (THINGS|BE|apply|work)* (for|on|in) (SEE|FORM|BODY|FIRST|LATER|NUMBER|NAME|UNIQUE|internal|business|specific|particular|standard|financial|critical|complete|current|latest|native|good|common|high|most|less|part|type|kind)`,
		`AFFIRMED (THINGS|BE)* (for|on) THING ($|AND THING|COMMA THING|customer|user|THING)`,
	}},
	{name: "says something else of deduplication", patterns: []string{
		`^ DET? AFFIRMED BE+ (DET|PREP)* (CLIENT|THING|out|good|useful|helpful|best|like|design|intend|part|advise|recommend|suggest|choice|decide)`,
	}},
}
