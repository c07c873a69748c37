// Package boundaries holds the test that keeps imports running one way.
package boundaries
