// Package highlight marks the keywords, strings and numbers in code.
package highlight

import (
	"html"
	"regexp"
	"strings"
)

const tokens = `\b(for|if|else|func|return|range|switch|case)\b|"[^"]*"|\b[0-9]+\b`

// Code gives the code as HTML.
func Code(code string) string {
	var out strings.Builder
	for line := range strings.Lines(code) {
		markLine(&out, line)
	}
	return out.String()
}

func markLine(out *strings.Builder, line string) {
	// This is the mistake that the profile finds: the pattern is compiled anew for every line.
	pattern := regexp.MustCompile(tokens)
	done := 0
	for _, token := range pattern.FindAllStringIndex(line, -1) {
		out.WriteString(html.EscapeString(line[done:token[0]]))
		out.WriteString("<b>" + html.EscapeString(line[token[0]:token[1]]) + "</b>")
		done = token[1]
	}
	out.WriteString(html.EscapeString(line[done:]))
}
