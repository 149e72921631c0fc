package keywording

// A class is a name for words, given by their stems, or for a pattern. A class
// with no words holds only the tokens that the parser or a rule gives it.
type class struct{ name, text string }

// plainWords cannot deny, limit or condition deduplication in any order, but for
// the few phrases in [denials]. Add a word only if that stays true.
var plainWords = []class{
	{"DET", "a an the this that these those your their its our my any each every all one"},
	{"BE", "is are be been being was were will shall has have had having do does did get gets got can must should"},
	{"PREP", `of for to in on with by as at from via through per across among between into up than within under over during
		about against upon so such which it them itself there here how what then also thus therefore hence thereby back alongside along together`},
	{"KEY", "key header token identifier id uuid guid ulid nonce string value field parameter param property attribute"},
	{"CLIENT", "you yourself client caller consumer developer sender integrator they"},
	{"SERVER", "server api service system we us platform backend"},
	{"REQUEST", "request call operation endpoint action mutation write submission attempt try command invocation message intent intention route method"},
	{"THING", `resource object record entity item entry payment charge order transfer transaction refund payout invoice email sms notification
		job task event booking reservation shipment checkout purchase capture withdrawal deposit debit upload update change effect work
		document ticket trade quote row session subscription customer user money fund authorization cancellation disbursement
		cart basket product file post comment report batch mail contract loan payee recipient settlement spend`},
	{"BODY", "body payload content argument input data information detail path url uri query target verb fingerprint"},
	{"ANSWER", "response result outcome answer reply receipt status code"},
	{"REPEAT", "repeatedly repetition retry retryable retriable repeat resend resent resubmit resubmission reattempt replay reissue retransmission redelivery"},
	{"SAME", "same identical match equal equivalent exact unchanged stable constant consistent"},
	{"FIRST", "first original originally initial earlier previous previously prior exist already"},
	{"LATER", "subsequent later further following"},
	{"GIVE", "provide supply specify send sent pass include set give given present add attach carry submit receive seen see use utilize utilise put choose chosen pick define assign"},
	{"MAKE", "generate make made derive produce compute"},
	{"RETURN", "return yield respond serve"},
	{"ENSURE", `ensure guarantee allow let enable help achieve enforce implement offer handle control mean mechanism semantics
		behavior behaviour purpose intend design way`},
	{"SAFE", "safe safely safety reliable reliably tolerant harmless"},
	{"FAILURE", "timeout network connection failure fault lost interrupt interruption unsure uncertain transient crash disrupt disruption transit outage disconnect intermittent flaky unreliable ambiguous"},
	{"FORM", `character char byte bit length long longer maximum max minimum min ascii utf printable visible alphanumeric letter digit number numeric
		hyphen dash underscore colon dot period space whitespace symbol hexadecimal hex lowercase uppercase lower upper case sensitive insensitive
		insensitively sensitively compare sensitivity format pattern regex form size encode quotation trim leading trailing multi`},
	{"UNIQUE", "unique uniquely uniqueness distinct fresh unused random randomly"},
	{"SEE", "refer read learn visit consult"},
	{"QUALITY", `optional optionally require mandatory need recommend recommendation suggest prefer preferably ideally strongly highly please note important
		valid opaque arbitrary universally globally cryptographically secure entropy enough sufficient sufficiently high logical logically individual
		specific particular single own good common typically usually standard canonical version rfc ietf draft http rest example like etc
		identify identification identity represent associate tie bound contain consist conform follow accept choice practice best strong hash generator library
		more less fewer least most exactly guide documentation docs section page link info overview
		successful successfully success succeed complete finish accidental accidentally unintended unintentional unintentionally inadvertently unwanted
		mutate business side end automatically simply just always instead rather want wish latest current indicate mark flag state
		native language collision out
		describe useful helpful necessary encourage advise able ability according based both logic level part type kind name text combination combine plus pair
		specification compliant structured timestamp digest correctly properly gracefully freely confidently whole entire full verbatim alike
		scenario situation distributed financial critical decide tell know sure act consistency integrity newly`},
	{"NUMBER", ""},
	{"DURATION", ""},
	{"OWN", ""},     // the method of the operation
	{"SAMEKEY", ""}, // a key that is sent again
	{"FINE", ""},    // a harmless phrase
	{"STORE", "store keep kept save retain remember cache persist hold held echo track"},
}

// boundaryWords are as harmless as plain ones, but no "~" reaches across them.
var boundaryWords = []class{
	{"COMMA", ","},
	{"AND", "and or"},
	{"BUT", "but however"},
	{"AFFIRMED", ""}, // a phrase that affirms deduplication
}

// loadedWords are harmless only within a phrase of [harmless].
var loadedWords = []class{
	{"NOT", "not no never non none nothing neither nor nobody"},
	{"WITHOUT", "without"},
	{"ONLY", "only solely exclusively merely purely"},
	{"IF", "if when whenever where while whether unless until"},
	{"MAY", "may might could would"},
	{"IDEM", "idempotency idempotence idempotent idempotently idempotance idempotentcy"},
	{"DEDUP", "deduplicate deduplication dedupe dedup"},
	{"DUP", "duplicate duplication double redundant"},
	{"AGAIN", "twice again"},
	{"MANY", "multiple several many two"},
	{"ONCE", "once"},
	{"NEW", "new another second additional extra separate"},
	{"DIFFERENT", "different differ other mismatch modify"},
	{"RUN", "process create creation execute execution perform apply run ran happen occur bill place insert start trigger cause deliver"},
	{"RERUN", "reprocess reexecute reexecution rerun reapply recreate"},
	{"AVOID", "prevent prevention avoid protect protection guard safeguard stop block eliminate"},
	{"DETECT", "detect detection recognize recognise check catch spot distinguish determine"},
	{"IGNORE", "ignore discard drop skip suppress suppression collapse"},
	{"REFUSE", "reject refuse fail error conflict unprocessable bad invalid"},
	{"SUPPORT", "support honor honour respect effective"},
	{"REUSE", "reuse share"},
	{"ABSENT", "omit absent missing empty blank null unset unspecified"},
	{"EXPIRE", "expire expiry expiration ttl window lifetime retention live last purge prune remove delete forget forgotten evict"},
	{"SCOPE", "scope namespace"},
	{"OWNER", "account organization organisation merchant tenant workspace project company credential application app team location principal authenticate"},
	{"TRACE", "log trace correlation correlate audit debug reconciliation reference"},
	{"OTHER", `risk worry fear concern treat consider time take after before even exceed limit default matter nature naturally inherently
		independent independently separately normally otherwise some certain op issue short progress flight concurrent still true
		personal secret contact speak extend increase manager because since regardless regard irrespective amount delivery internal feature belong outlive survive rotation now too due lead`},
	{"STATUS", ""},
	{"METHOD", ""}, // a method other than the operation's
	{"NAME", ""},   // an identifier, as of an operation
	{"LINKED", ""}, // an unknown word in the text of a link
	{"NOKEY", ""},  // the case that no key is sent
	// These are harmless nowhere. Being listed, they cannot pass for the name of a thing.
	{"ALARM", `deprecate obsolete legacy compatibility reserve future planned plan tier enterprise premium paid pro beta preview experimental sandbox
		test testing production staging environment region instance node replica cluster shard memory restart deployment provider connector
		configure configuration roadmap upcoming coming todo opt activate disable off unsupported unavailable unimplemented noop placeholder cosmetic informational advisory hint
		effort possible possibly sometimes occasionally mostly partial partially rarely depend vary varies except although though despite whatever anyway
		yet currently soon eventually formerly temporarily false unsafe subject eligible available select responsibility responsible ? ~~`},
	{"UNKNOWN", ""},
}

// otherLanguages has the commonest words of Portuguese, Spanish, French and
// German by class. Prose in these that goes beyond them is an objection.
var otherLanguages = map[string]string{
	"DET":     "o os um uma este esta cada el la los las un una le les une ce cette chaque der die das den ein eine einer jede",
	"BE":      "é são ser deve es son debe est sont doit être ist sind wird werden muss",
	"PREP":    "de da dos para por com em que del con en pour du des avec par zur zum für von mit zu",
	"KEY":     "chave identificador valor cabeçalho clave llave clé identifiant valeur schlüssel idempotenzschlüssel kennung 冪等キー 冪等性キー 幂等键",
	"CLIENT":  "cliente",
	"REQUEST": "requisição requisições solicitação operação operações solicitud petición operación requête opération anfrage anfragen",
	"THING":   "pedido pagamento transação transações cobrança pago cobro transacción transacciones paiement zahlung zahlungen",
	"SAME":    "mesma mesmo misma mismo même",
	"GIVE":    "usada usado utilizada utilizado utilisé utilisée verwendet",
	"MAKE":    "gerada gerado generada generado généré générée",
	"ENSURE":  "garantir garante garantizar garantiza garantit permet permettant",
	"FORM":    "caracteres caractères zeichen máximo formato",
	"UNIQUE":  "único única exclusivo exclusiva eindeutig eindeutige eindeutiger",
	"QUALITY": "opcional obrigatório obrigatória obligatorio obligatoire identifica identificar",
	"AND":     "e ou y et und oder",
	"NOT":     "não nunca sem sin ne pas aucun aucune sans nicht kein keine ohne",
	"ONLY":    "somente apenas só solo sólo seulement uniquement nur",
	"IF":      "se si quando cuando wenn falls",
	"IDEM":    "idempotência idempotencia idempotente idempotenz",
	"DUP":     "duplicado duplicada duplicidade duplicação duplicación doublon duplikate duplikaten doppelte doppelter",
	"AVOID":   "evitar evita prevenir impedir éviter évite empêcher verhindert verhindern vermeidung vermeiden",
	"IGNORE":  "ignorado ignorada",
}
