package impl

// This runtime serves the generated code of these formats. The newest goes up
// when generated code comes to need something new, and the oldest when a runtime
// can no longer serve earlier code rightly.
const (
	OldestFormat = 2
	NewestFormat = 2
)

// Generated code converts its distance from each bound to one of these. A negative
// one does not compile, and the compiler's message names the type.
type (
	RuntimeIsTooOld_UpgradeItWithGoGetOrVendorItAgain uint
	GeneratedCodeIsTooOld_RunGoGenerate               uint
)
