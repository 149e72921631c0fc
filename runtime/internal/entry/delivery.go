package entry

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// A delivery is stored like an entry, under a first line of its own and with no body.
const (
	deliveryMagic   = "tenaz-delivery "
	deliveryVersion = 1
	// No account's prefix starts so, which keeps deliveries from Recover.
	deliveryPrefix = "d-"
)

// Delivery is what a journal remembers about one webhook delivery.
type Delivery struct {
	// Account and ID are for people to read, and pruning drops them.
	Account Text      `json:"account,omitzero"`
	ID      Text      `json:"id,omitzero"`
	Handled bool      `json:"handled,omitzero"`
	Changed time.Time `json:"changed"`
	// Holder is running the handler, and may be taken for ended after Until.
	Holder string    `json:"holder,omitzero"`
	Until  time.Time `json:"until,omitzero"`
}

type storedDelivery struct {
	Record   string `json:"record"`
	Delivery `json:",embed"`
}

// DeliveryID is where a journal keeps a delivery.
func DeliveryID(account, sender, id string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d:%s%d:%s%s", len(account), account, len(sender), sender, id))
	return deliveryPrefix + hex.EncodeToString(sum[:20])
}

// IsDelivery reports whether the record of that id is a delivery, and no named call.
func IsDelivery(id string) bool { return strings.HasPrefix(id, deliveryPrefix) }

// Encode returns the form in which d is stored under id.
func (d *Delivery) Encode(id string) ([]byte, error) {
	line, err := json.Marshal(storedDelivery{id, *d})
	line = append(line, '\n')
	return fmt.Appendf(nil, "%s%d %x\n%s", deliveryMagic, deliveryVersion, sha256.Sum256(line), line), err
}

// DecodeDelivery reads the record stored under id.
func DecodeDelivery(id string, data []byte) (*Delivery, error) {
	_, line, err := verified(data, deliveryMagic, deliveryVersion)
	if err != nil {
		return nil, err
	}
	var stored storedDelivery
	if json.Unmarshal(line, &stored) != nil || stored.Record != id {
		return nil, fmt.Errorf("%w: it is not the record of this delivery", ErrDamaged)
	}
	return &stored.Delivery, nil
}
