{{- if .Values.operator.enabled }}
{{- $services := include "journey.services" . | fromYaml }}
{{- $needs := list "admin" "kafka" }}
{{- range $services }}{{ $needs = concat $needs .needs }}{{ end }}
{{- $needs = without (uniq $needs) "claude" "voyage" "umls" "mail" "withdrawals" }}
{{- $own := mergeOverwrite (deepCopy .Values.defaults) .Values.operator (dict "needs" $needs) }}
{{- $it := list . "operator" }}
{{- $urls := include "journey.urls" (list . false) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "journey.metadata" $it | nindent 2 }}
spec:
  replicas: {{ int $own.replicas }}
  selector:
    matchLabels:
      {{- include "journey.labels" $it | nindent 6 }}
  template:
    metadata:
      annotations: {{ toJson $own.podAnnotations }}
      labels:
        {{- include "journey.labels" $it | nindent 8 }}
    spec:
      terminationGracePeriodSeconds: 1
      {{- include "journey.pod" (list . $own) | nindent 6 }}
          command: [sleep, infinity]
          env:
            {{- $plain := dict "JOURNEY_SERVICE_URLS" $urls "JOURNEY_URL" (get (fromJson $urls) "gateway") }}
            {{- include "journey.plain" (merge (deepCopy $own.env) $plain) | indent 12 }}
            {{- include "journey.fromSecret" (list "JOURNEY_OPERATOR_SECRET" .Values.secrets.generated "JOURNEY_OPERATOR_SECRET" false) | indent 12 }}
            {{- include "journey.sharedEnv" (list . "operator" $needs) | indent 12 }}
            {{- $all := include "journey.urls" (list . true) }}
            {{- range $name, $service := $services }}
            {{- $start := printf "JOURNEY_%s_" (upper $name | replace "-" "_") }}
            {{- include "journey.ownEnv" (list $ $name $service.needs $start) | indent 12 }}
            {{- if and (has "secret" $service.needs) (ne $all $urls) }}
            {{- include "journey.plain" (dict (print $start "SERVICE_URLS") $all) | indent 12 }}
            {{- end }}
            {{- end }}
{{- end }}
