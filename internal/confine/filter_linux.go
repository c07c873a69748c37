//go:build linux && (amd64 || arm64)

package confine

import (
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// What a filter answers.
const (
	permit  = unix.SECCOMP_RET_ALLOW
	refuse  = unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)
	lack    = unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS) // makes a runtime fall back to an older call
	pretend = unix.SECCOMP_RET_ERRNO                       // reports success and does nothing
	refer   = unix.SECCOMP_RET_USER_NOTIF                  // asks the referee
)

// rule answers a system call whose arguments meet every condition. The first
// rule that matches wins, and a call that matches none is permitted.
type rule struct {
	call   uint32
	answer uint32
	when   []condition
}

// condition holds when the 32-bit word at offset, under mask, equals value.
type condition struct{ offset, mask, value uint32 }

// Offsets in the kernel's seccomp_data, on a little-endian machine.
const (
	offsetCall = 0
	offsetArch = 4
	offsetArgs = 16
)

func argIs(index, value uint32) condition { return argBits(index, ^uint32(0), value) }

func argBits(index, mask, value uint32) condition {
	return condition{offsetArgs + 8*index, mask, value}
}

func on(call, answer uint32, when ...condition) rule { return rule{call, answer, when} }

func each(answer uint32, calls ...uint32) []rule {
	rules := make([]rule, len(calls))
	for i, call := range calls {
		rules[i] = on(call, answer)
	}
	return rules
}

// assemble turns rules into classic BPF. Another calling convention numbers its
// calls differently, so all of those get the answer foreign.
func assemble(rules []rule, foreign uint32) []unix.SockFilter {
	const (
		load   = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
		and    = unix.BPF_ALU | unix.BPF_AND | unix.BPF_K
		equal  = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
		above  = unix.BPF_JMP | unix.BPF_JGE | unix.BPF_K
		answer = unix.BPF_RET | unix.BPF_K
		x32Bit = 1 << 30
	)
	program := []unix.SockFilter{
		{Code: load, K: offsetArch},
		{Code: equal, K: auditArch, Jf: 2},
		{Code: load, K: offsetCall},
		{Code: above, K: x32Bit, Jf: 1},
		{Code: answer, K: foreign},
	}
	for _, r := range rules {
		block := []unix.SockFilter{{Code: answer, K: r.answer}}
		for _, c := range slices.Backward(append([]condition{{offsetCall, ^uint32(0), r.call}}, r.when...)) {
			block = slices.Insert(block, 0,
				unix.SockFilter{Code: load, K: c.offset},
				unix.SockFilter{Code: and, K: c.mask},
				unix.SockFilter{Code: equal, K: c.value, Jf: uint8(len(block))})
		}
		program = append(program, block...)
	}
	return append(program, unix.SockFilter{Code: answer, K: permit})
}

// applySeccomp filters the calling thread. If any rule needs the referee, it
// sends assay the descriptor on which the kernel will ask.
func applySeccomp(o orders, rules []rule, foreign uint32) error {
	var flags uintptr
	if slices.ContainsFunc(rules, func(r rule) bool { return r.answer == refer }) {
		flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER
	}
	code := assemble(rules, foreign)
	program := unix.SockFprog{Len: uint16(len(code)), Filter: &code[0]}
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	runtime.KeepAlive(code)
	if errno != 0 || flags == 0 {
		return failure(errno)
	}
	return unix.Sendmsg(o.Control, []byte{0}, unix.UnixRights(int(listener)), nil, 0)
}
