{{- $services := include "journey.services" . | fromYaml }}
{{- $owners := list }}
{{- range $name, $own := $services }}
  {{- if has "postgres" $own.needs }}{{ $owners = append $owners $name }}{{ end }}
{{- end }}
{{- $own := mergeOverwrite (deepCopy .Values.defaults) .Values.migrate (dict "needs" (list "admin" "kafka")) }}
{{- if and .Values.migrate.enabled $owners }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "journey.metadata" (list . "migrate") | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 4
  template:
    metadata:
      annotations: {{ toJson $own.podAnnotations }}
      labels:
        {{- include "journey.labels" (list . "migrate") | nindent 8 }}
    spec:
      restartPolicy: Never
      {{- include "journey.pod" (list . $own) | nindent 6 }}
          args: {{ prepend $owners "migrate" | toJson }}
          env:
            {{- include "journey.sharedEnv" (list . "operator" $own.needs) | indent 12 }}
            {{- range $owners }}
            {{- $start := printf "JOURNEY_%s_" (upper . | replace "-" "_") }}
            {{- include "journey.ownEnv" (list $ . (list "postgres") $start) | indent 12 }}
            {{- end }}
{{- end }}
