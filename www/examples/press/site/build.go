// Package site turns articles into compressed pages.
package site

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"io"
	"text/template"

	"example.com/press/markdown"
	"example.com/press/search"
)

var layout = template.Must(template.New("page").Parse(
	`<!doctype html><main data-version="{{printf "%x" .Version}}">{{.Body}}</main><a href="/{{.Next}}">Next</a>`))

type page struct {
	Body    string
	Version [sha256.Size]byte
	Next    int
}

type builder struct {
	trees  []*markdown.Node
	index  search.Index
	packer *gzip.Writer
	output bytes.Buffer
}

// Build makes a page of each article, and gives the size of them all.
func Build(articles []string) (int, error) {
	var site builder
	site.load(articles)
	err := site.publish()
	return site.output.Len(), err
}

func (site *builder) load(articles []string) {
	for _, article := range articles {
		tree := markdown.Parse(article)
		site.trees = append(site.trees, tree)
		site.index.Add(tree.Walk)
	}
}

func (site *builder) publish() (err error) {
	if site.packer, err = gzip.NewWriterLevel(io.Discard, gzip.BestSpeed); err != nil {
		return err
	}
	for number := range site.trees {
		if err := site.write(site.compose(number)); err != nil {
			return err
		}
	}
	return nil
}

func (site *builder) compose(number int) page {
	body := markdown.Render(site.trees[number])
	return page{Body: body, Version: sha256.Sum256([]byte(body)), Next: site.index.MostAlike(number)}
}

func (site *builder) write(content page) error {
	site.packer.Reset(&site.output)
	if err := layout.Execute(site.packer, content); err != nil {
		return err
	}
	return site.packer.Close()
}
