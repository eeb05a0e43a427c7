# One run spread over four pods of an indexed Job. The image holds harmbound and the suite, and the volume is
# ReadWriteMany and empty. When the Job is complete, run this where the volume is mounted:
#   harmbound merge /runs/shard-* --out /runs/whole
apiVersion: batch/v1
kind: Job
metadata:
  name: harmbound
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  # A pod is replaced only once it has ended, which is what makes it safe to remove its lock below.
  podReplacementPolicy: Failed
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: shard
          image: registry.example/team/harmbound-suite:1
          command: [sh, -c]
          args:
            - |
              shard=`expr "$JOB_COMPLETION_INDEX" + 1`
              folder="$RUNS/shard-$shard"
              rm -f "$folder/run.lock"
              if [ -f "$folder/run.jsonl" ]; then where=--resume; else where=--out; fi
              harmbound run suite.yaml --shard "$shard/4" "$where" "$folder"
              # One shard's verdict decides nothing. The pod has done its part if it ran to the end.
              grep -q '"ending": "finished"' "$folder/summary.json"
          env:
            - name: RUNS
              value: /runs
            - name: OPENAI_API_KEY
              valueFrom:
                secretKeyRef: { name: openai, key: api-key }
          volumeMounts:
            - { name: runs, mountPath: /runs }
      volumes:
        - name: runs
          persistentVolumeClaim: { claimName: harmbound-runs }
