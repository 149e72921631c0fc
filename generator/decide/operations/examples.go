package operations

// DecideExamples gives each form of the body the document's example of it.
func (d *Decider) DecideExamples(op *Operation) {
	for _, body := range op.Bodies {
		content := op.Spec.RequestBody.Value.Content
		body.Example = string(d.doc.RequestExample(content.Get(body.Media), body.Media))
	}
}
