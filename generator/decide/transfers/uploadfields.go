package transfers

import "github.com/tenaz-go/tenaz/runtime"

// uploadExtension is x-tenaz-upload.
type uploadExtension struct {
	Protocol  string             `json:"protocol"`
	Size      string             `json:"size"`
	SHA256    string             `json:"sha256"`
	Digest    *digestExtension   `json:"digest"`
	UploadID  string             `json:"upload-id"`
	PartSize  runtime.RawJSON    `json:"part-size"` // an expression or a number
	MaxParts  uint32             `json:"max-parts"`
	PartCount string             `json:"part-count"`
	Part      *partExtension     `json:"part"`
	Describe  *sizeExtension     `json:"describe"`
	Status    *statusExtension   `json:"status"`
	Complete  *completeExtension `json:"complete"`
	Abort     *stepExtension     `json:"abort"`
}

type digestExtension struct {
	At        string `json:"at"`
	Algorithm string `json:"algorithm"`
	Form      string `json:"form"`
}

type stateExtension struct {
	At     string          `json:"at"`
	Equals runtime.RawJSON `json:"equals"`
}

// Each step spells out the fields of stepExtension, so that an error can list them.
type stepExtension struct {
	Operation string            `json:"operation"`
	UploadID  string            `json:"upload-id"`
	Carry     map[string]string `json:"carry"`
}

type partExtension struct {
	Operation  string            `json:"operation"`
	UploadID   string            `json:"upload-id"`
	Carry      map[string]string `json:"carry"`
	Index      string            `json:"index"`
	FirstIndex uint32            `json:"first-index"`
	Offset     string            `json:"offset"`
	Range      string            `json:"range"`
	Content    string            `json:"content"`
	SHA256     string            `json:"sha256"`
	Digest     *digestExtension  `json:"digest"`
	Receipt    string            `json:"receipt"`
	URLs       string            `json:"urls"`
	URL        string            `json:"url"`
}

type sizeExtension struct {
	Operation string            `json:"operation"`
	UploadID  string            `json:"upload-id"`
	Carry     map[string]string `json:"carry"`
	PartSize  string            `json:"part-size"`
}

type statusExtension struct {
	Operation   string            `json:"operation"`
	UploadID    string            `json:"upload-id"`
	Carry       map[string]string `json:"carry"`
	PartSize    string            `json:"part-size"`
	Parts       string            `json:"parts"`
	PartIndex   string            `json:"part-index"`
	PartOffset  string            `json:"part-offset"`
	PartSHA256  string            `json:"part-sha256"`
	PartDigest  *digestExtension  `json:"part-digest"`
	PartReceipt *string           `json:"part-receipt"` // "" is the whole item
	Published   *stateExtension   `json:"published"`
}

type completeExtension struct {
	Operation   string            `json:"operation"`
	UploadID    string            `json:"upload-id"`
	Carry       map[string]string `json:"carry"`
	Parts       string            `json:"parts"`
	PartIndex   string            `json:"part-index"`
	PartReceipt string            `json:"part-receipt"`
	SHA256      string            `json:"sha256"`
	Digest      *digestExtension  `json:"digest"`
	Pending     runtime.RawJSON   `json:"pending"`
	Once        bool              `json:"once"`
	Published   *stateExtension   `json:"published"`
	Result      struct {
		Size   string           `json:"size"`
		SHA256 string           `json:"sha256"`
		Digest *digestExtension `json:"digest"`
	} `json:"result"`
}
