#!/bin/sh
# Stands first on PATH for a test command, so that assay's flags reach only
# `go test`, and not `go list` or a go that a test starts. Words in @ are filled in.
go=@GO@ added=@ADDED@ profile=@PROFILE@

case $GOFLAGS in
*"$added"*) GOFLAGS=${GOFLAGS%%"$added"*}${GOFLAGS#*"$added"} ;;
esac

# -C must be the first flag, and may stand on either side of `test`.
if [ "$1" = -C ] && [ "$3" = test ]; then
  cd "$2" && shift 2 || exit
fi
[ "$1" = test ] || exec "$go" "$@"
shift
if [ "$1" = -C ]; then
  cd "$2" && shift 2 || exit
fi
[ -n "$profile" ] || exec "$go" test @FLAGS@ "$@"

# The command's own profile outranks assay's. Its later steps may read that one, so it is copied.
own= previous=
for argument in $GOFLAGS "$@"; do
  case $previous in -coverprofile | --coverprofile) own=$argument ;; esac
  case $argument in -coverprofile=* | --coverprofile=*) own=${argument#*=} ;; esac
  previous=$argument
done
[ -n "$own" ] || exec "$go" test @FLAGS@ -coverprofile="$profile.$$" "$@"
"$go" test @FLAGS@ "$@"
status=$?
[ ! -f "$own" ] || cp -- "$own" "$profile.$$"
exit $status
