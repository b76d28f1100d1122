package markdown

import (
	"fmt"
	"html"
	"strings"

	"example.com/press/highlight"
)

// Render writes the tree as HTML.
func Render(root *Node) string {
	var out strings.Builder
	renderNode(&out, root)
	return out.String()
}

func renderNode(out *strings.Builder, node *Node) {
	switch node.Tag {
	case "":
		out.WriteString(html.EscapeString(node.Text))
		return
	case "pre":
		out.WriteString("<pre>" + highlight.Code(node.Text))
	case "a":
		fmt.Fprintf(out, `<a href="%s">`, html.EscapeString(node.Text))
	default:
		out.WriteString("<" + node.Tag + ">")
	}
	for _, child := range node.Children {
		renderNode(out, child)
	}
	out.WriteString("</" + node.Tag + ">")
}

// Walk calls visit with each piece of text below the node.
func (node *Node) Walk(visit func(text string)) {
	if node.Tag == "" {
		visit(node.Text)
	}
	for _, child := range node.Children {
		child.Walk(visit)
	}
}
