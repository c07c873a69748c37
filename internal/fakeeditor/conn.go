// Package fakeeditor is a language client for tests and benchmarks. It shares
// no code with the server, and it waits for messages, never for time to pass.
package fakeeditor

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
	"sync"
)

// Object is a JSON object.
type Object = map[string]any

// Message is a request, response or notification from the server.
type Message struct {
	ID     json.RawMessage
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *Error
}

// Error is a failed request.
type Error struct {
	Code    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s (%d)", e.Message, e.Code) }

// Conn speaks JSON-RPC with a server.
type Conn struct {
	writeMu sync.Mutex
	out     io.Writer

	mu      sync.Mutex
	lastID  int
	unread  []Message
	arrived chan struct{}
	closed  bool
}

// Dial starts reading from the server. answer replies to its requests.
func Dial(in io.Reader, out io.Writer, answer func(Message) any) *Conn {
	c := &Conn{out: out, arrived: make(chan struct{})}
	go func() {
		reader := textproto.NewReader(bufio.NewReader(in))
		for {
			m, err := read(reader)
			if err == nil && m.Method != "" && m.ID != nil {
				go func() {
					c.send(Object{"id": m.ID, "result": answer(m)})
					c.deliver(m, false)
				}()
				continue
			}
			if c.deliver(m, err != nil); err != nil {
				return
			}
		}
	}()
	return c
}

func read(reader *textproto.Reader) (m Message, err error) {
	header, err := reader.ReadMIMEHeader()
	if err != nil {
		return m, err
	}
	size, _ := strconv.Atoi(header.Get("Content-Length"))
	body := make([]byte, size)
	if _, err := io.ReadFull(reader.R, body); err != nil {
		return m, err
	}
	return m, json.Unmarshal(body, &m)
}

func (c *Conn) deliver(m Message, last bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed = c.closed || last; !last {
		c.unread = append(c.unread, m)
	}
	close(c.arrived)
	c.arrived = make(chan struct{})
}

// Frame sends any bytes as one message.
func (c *Conn) Frame(body string) {
	c.writeMu.Lock()
	defer c.writeMu.Unlock()
	fmt.Fprintf(c.out, "Content-Length: %d\r\n\r\n%s", len(body), body)
}

func (c *Conn) send(message Object) {
	message["jsonrpc"] = "2.0"
	body, _ := json.Marshal(message)
	c.Frame(string(body))
}

// Notify sends a notification.
func (c *Conn) Notify(method string, params any) { c.send(Object{"method": method, "params": params}) }

// Start sends a request and returns its id, for Finish.
func (c *Conn) Start(method string, params any) int {
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.mu.Unlock()
	c.send(Object{"id": id, "method": method, "params": params})
	return id
}

// Finish waits for a response and decodes it into result, unless that is nil.
func (c *Conn) Finish(ctx context.Context, id int, result any) error {
	m, err := c.Await(ctx, func(m Message) bool { return m.Method == "" && string(m.ID) == strconv.Itoa(id) })
	switch {
	case err != nil:
		return err
	case m.Error != nil:
		return m.Error
	case result == nil:
		return nil
	}
	return json.Unmarshal(m.Result, result)
}

// Call is Start and Finish.
func (c *Conn) Call(ctx context.Context, method string, params, result any) error {
	return c.Finish(ctx, c.Start(method, params), result)
}

// Await takes the first unread message that matches, waiting if there is none.
func (c *Conn) Await(ctx context.Context, match func(Message) bool) (Message, error) {
	for {
		c.mu.Lock()
		for i, m := range c.unread {
			if match(m) {
				c.unread = append(c.unread[:i], c.unread[i+1:]...)
				c.mu.Unlock()
				return m, nil
			}
		}
		arrived, closed := c.arrived, c.closed
		c.mu.Unlock()
		if closed {
			return Message{}, errors.New("the server has closed the connection")
		}
		select {
		case <-arrived:
		case <-ctx.Done():
			return Message{}, ctx.Err()
		}
	}
}

// Take removes and returns the unread messages of one method.
func (c *Conn) Take(method string) []Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	var taken, kept []Message
	for _, m := range c.unread {
		if m.Method == method {
			taken = append(taken, m)
		} else {
			kept = append(kept, m)
		}
	}
	c.unread = kept
	return taken
}
