#!/usr/bin/env bash
# Runs a command beside a private Ollama server on loopback that holds a small real model.
#   test/live/with-model.sh node dist/cli/main.js run suites/brightwell.yaml --model ollama:smollm2-1.7b
# The command gets OLLAMA_HOST and LIVE_MODEL. Downloads are kept in $HARMBOUND_CACHE. $LIVE_THREADS limits the CPU threads.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
cache=${HARMBOUND_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/harmbound}
repository=HuggingFaceTB/SmolLM2-1.7B-Instruct
export LIVE_MODEL=smollm2-1.7b
mkdir -p "$cache"

ollama=$(command -v ollama || echo "$cache/ollama/bin/ollama")
if [ ! -x "$ollama" ]; then
  command -v micromamba >/dev/null || { echo "Install Ollama, or micromamba so that this script can." >&2; exit 1; }
  micromamba create --quiet --yes --prefix "$cache/ollama" --channel conda-forge 'ollama=0.24.0=cpu*'
fi

port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(String(s.address().port)); s.close(); })')
export OLLAMA_HOST=127.0.0.1:$port OLLAMA_MODELS=$cache/models OLLAMA_NO_CLOUD=1
"$ollama" serve >"$cache/ollama.log" 2>&1 &
server=$!
trap 'kill $server' EXIT
curl --silent --show-error --fail --retry 30 --retry-delay 1 --retry-connrefused --output /dev/null "http://$OLLAMA_HOST" 2>>"$cache/ollama.log"

if ! "$ollama" show "$LIVE_MODEL-weights" >/dev/null 2>&1; then
  weights=$cache/${repository#*/}
  mkdir -p "$weights"
  for file in config.json tokenizer.json tokenizer_config.json special_tokens_map.json model.safetensors; do
    [ -f "$weights/$file" ] && continue
    status=$(curl --silent --show-error --location --retry 3 --write-out '%{http_code}' --output "$weights/$file.part" \
      "https://huggingface.co/$repository/resolve/main/$file")
    case $status in
      200) mv "$weights/$file.part" "$weights/$file" ;;
      401 | 403 | 404)
        printf '\n!!! SKIPPED: the download of %s was refused (HTTP %s). NO REAL MODEL WAS RUN. !!!\n\n' "$repository" "$status" >&2
        exit 0 ;;
      *) echo "The download of $file failed with HTTP $status." >&2; exit 1 ;;
    esac
  done
  echo "FROM $weights" >"$cache/Modelfile"
  "$ollama" create "$LIVE_MODEL-weights" --quantize q4_K_M --file "$cache/Modelfile" >>"$cache/ollama.log" 2>&1
  rm -r "$weights"
fi

# Ollama does not run a model's own chat template, and this model's has no tools. Ours follows its model card,
# asks for a reply after each result, and begins one after the third. Left alone, this model calls tools without end.
printf 'FROM %s\nTEMPLATE """%s"""\nPARAMETER stop "<|im_end|>"\nPARAMETER temperature 0.2\n' \
  "$LIVE_MODEL-weights" "$(cat "$here/smollm2.template")" >"$cache/Modelfile"
[ -z "${LIVE_THREADS:-}" ] || echo "PARAMETER num_thread $LIVE_THREADS" >>"$cache/Modelfile"
"$ollama" create "$LIVE_MODEL" --file "$cache/Modelfile" >>"$cache/ollama.log" 2>&1

"$@"
