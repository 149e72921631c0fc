package write

// ApplyWithPauses calls its function wherever a run can be stopped.
var ApplyWithPauses = apply
