{{/* Each takes a list: the chart's root, and then what its comment names. */}}

{{/* A component. */}}
{{- define "journey.name" -}}
{{ (first .).Release.Name | trunc 44 | trimSuffix "-" }}-{{ last . }}
{{- end }}

{{/* A component. */}}
{{- define "journey.labels" -}}
app.kubernetes.io/name: journey-os
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* A component. */}}
{{- define "journey.metadata" -}}
name: {{ include "journey.name" . }}
labels:
  {{- include "journey.labels" . | nindent 2 }}
  app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}

{{/* The root alone. Gives the enabled services as YAML, each with its values and its needs. */}}
{{- define "journey.services" -}}
{{- $needs := .Files.Get "needs.yaml" | fromYaml }}
{{- $enabled := dict }}
{{- range $name, $own := .Values.services }}
  {{- if not (hasKey $needs $name) }}
    {{- fail (printf "There is no service %q. Choose from %s." $name (keys $needs | sortAlpha | join ", ")) }}
  {{- end }}
  {{- $values := mergeOverwrite (deepCopy $.Values.defaults) $own (dict "needs" (get $needs $name)) }}
  {{- if $values.enabled }}{{ $_ := set $enabled $name $values }}{{ end }}
{{- end }}
{{- toYaml $enabled }}
{{- end }}

{{/*
Whether to name those that are off too. A service that calls one then waits for it or does without,
while the gateway and the operator must know only those that are there.
*/}}
{{- define "journey.urls" -}}
{{- $root := first . }}
{{- $urls := dict }}
{{- range keys (ternary $root.Values.services (include "journey.services" $root | fromYaml) (last .)) }}
  {{- $_ := set $urls . (printf "http://%s:8000" (include "journey.name" (list $root .))) }}
{{- end }}
{{- mergeOverwrite $urls $root.Values.elsewhere | toJson }}
{{- end }}
