package coverage

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

type coberturaLine struct {
	Number int    `xml:"number,attr"`
	Hits   string `xml:"hits,attr"`
}

type coberturaClass struct {
	Filename string          `xml:"filename,attr"`
	Lines    []coberturaLine `xml:"lines>line"`
}

func parseCobertura(data []byte) (*parsed, error) {
	var report struct {
		XMLName  xml.Name
		Sources  []string `xml:"sources>source"`
		Packages *struct {
			Classes []coberturaClass `xml:"package>classes>class"`
		} `xml:"packages"`
	}
	if !utf8.Valid(data) {
		data, _ = charmap.ISO8859_1.NewDecoder().Bytes(data) // Every byte is a character.
	}
	decoder := xml.NewDecoder(bytes.NewReader(bytes.TrimSpace(data)))
	// By now the text is UTF-8, whatever its declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	if err := decoder.Decode(&report); err != nil {
		return nil, fmt.Errorf("the XML is cut short or damaged: %w", err)
	}
	if report.XMLName.Local != "coverage" || report.Packages == nil {
		return nil, errUnknownFormat
	}
	p := &parsed{}
	for _, source := range report.Sources {
		p.sources = append(p.sources, strings.TrimSpace(source))
	}
	for _, class := range report.Packages.Classes {
		f := newFile()
		for _, line := range class.Lines {
			ran, ok := positive(line.Hits)
			if !ok {
				return nil, fmt.Errorf("line %d of %s has hits=%.20q, which is no number", line.Number, class.Filename, line.Hits)
			}
			f.addLine(line.Number, ran)
		}
		p.records = append(p.records, record{class.Filename, f})
	}
	if len(p.records) == 0 {
		return nil, ErrEmpty
	}
	return p, nil
}
