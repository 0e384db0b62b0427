#!/bin/sh
# Stands in for ptxas and fatbinary of the CUDA release $RELEASE.
for argument; do
  case $argument in
    --version) echo "Cuda compilation tools, release $RELEASE, V$RELEASE.0" ;;
    --create=*) echo "machine code" > "${argument#--create=}" ;;
  esac
done
