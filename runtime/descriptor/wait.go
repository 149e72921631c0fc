package descriptor

// Wait is an operation's x-tenaz-wait.
type Wait struct {
	// Read shows the job that the operation starts. Without an Operation in it,
	// the operation is that read itself.
	Read Request
	// From is where the start's response names the job, and Into where Read takes
	// that. Without Into, it is the URL to read.
	From Place
	Into Slot
	// State is where the read gives the job's state. Nowhere means its status.
	State Place
	// Done and Failed are the states that end a job, as text.
	Done, Failed []string
	// Error points to what a job that is done has only if it failed, or is "".
	Error string
}

// JobURL is where the response of an operation has the URL of the job that it starts.
type JobURL struct {
	Operation string // its ID
	At        Place
}

// AboutOneMessage matches the headers that make no sense on another request of a call.
const AboutOneMessage = `(?i)^(range|if-.*|content-.*|accept|(repr-)?digest|prefer|repeatability-.*|.*idempoten.*)$`
