// Package markdown reads a small part of Markdown, and writes it as HTML.
package markdown

import "strings"

// A Node is an element with its children, or text if it has no tag.
type Node struct {
	Tag      string
	Text     string
	Children []*Node
}

// Parse makes a tree of a whole article.
func Parse(text string) *Node {
	return &Node{Tag: "article", Children: parseBlocks(strings.Split(text, "\n"))}
}

func parseBlocks(lines []string) (blocks []*Node) {
	for len(lines) > 0 {
		var block *Node
		switch line := lines[0]; {
		case strings.HasPrefix(line, "> "):
			block, lines = parseQuote(lines)
		case strings.HasPrefix(line, "- "):
			block, lines = parseList(lines)
		case strings.HasPrefix(line, "    "):
			var code []string
			code, lines = takeLines(lines, "    ")
			block = &Node{Tag: "pre", Text: strings.Join(code, "\n")}
		case strings.HasPrefix(line, "# "):
			block, lines = &Node{Tag: "h2", Children: parseSpans(line[2:])}, lines[1:]
		default:
			block, lines = &Node{Tag: "p", Children: parseSpans(line)}, lines[1:]
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// takeLines splits off the first lines that have the prefix, and removes it from them.
func takeLines(lines []string, prefix string) (taken, rest []string) {
	for len(lines) > 0 && strings.HasPrefix(lines[0], prefix) {
		taken, lines = append(taken, lines[0][len(prefix):]), lines[1:]
	}
	return taken, lines
}

func parseQuote(lines []string) (*Node, []string) {
	quoted, rest := takeLines(lines, "> ")
	return &Node{Tag: "blockquote", Children: parseBlocks(quoted)}, rest
}

func parseList(lines []string) (*Node, []string) {
	items, rest := takeLines(lines, "- ")
	list := &Node{Tag: "ul"}
	for _, item := range items {
		list.Children = append(list.Children, &Node{Tag: "li", Children: parseSpans(item)})
	}
	return list, rest
}

func parseSpans(text string) (spans []*Node) {
	for {
		at := strings.IndexAny(text, "*`[")
		if at < 0 {
			return append(spans, &Node{Text: text})
		}
		span, rest := parseSpan(text[at], text[at+1:])
		spans, text = append(spans, &Node{Text: text[:at]}, span), rest
	}
}

func parseSpan(opener byte, text string) (*Node, string) {
	switch opener {
	case '*':
		inner, rest, _ := strings.Cut(text, "*")
		return &Node{Tag: "em", Children: parseSpans(inner)}, rest
	case '`':
		inner, rest, _ := strings.Cut(text, "`")
		return &Node{Tag: "code", Children: []*Node{{Text: inner}}}, rest
	default:
		label, rest, _ := strings.Cut(text, "](")
		target, rest, _ := strings.Cut(rest, ")")
		return &Node{Tag: "a", Text: target, Children: parseSpans(label)}, rest
	}
}
