{{- $hasGateway := hasKey (include "journey.services" . | fromYaml) "gateway" }}
{{- if .Values.networkPolicy.enabled }}
{{- $ours := dict "matchLabels" (dict "app.kubernetes.io/name" "journey-os" "app.kubernetes.io/instance" .Release.Name) }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "journey.metadata" (list . "services") | nindent 2 }}
spec:
  podSelector: {{ toJson $ours }}
  policyTypes: [Ingress]
  ingress:
    - from: {{ prepend .Values.networkPolicy.servicesFrom (dict "podSelector" $ours) | toJson }}
      ports: [{port: 8000}]
{{- if $hasGateway }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "journey.metadata" (list . "gateway") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "journey.labels" (list . "gateway") | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from: {{ toJson .Values.networkPolicy.gatewayFrom }}
      ports: [{port: 8000}]
{{- end }}
{{- end }}
{{- if and .Values.ingress.enabled $hasGateway }}
{{- $host := (urlParse (required "Set publicUrl." .Values.publicUrl)).hostname }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "journey.metadata" (list . "gateway") | nindent 2 }}
  annotations: {{ toJson .Values.ingress.annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - {hosts: [{{ $host }}], secretName: {{ . }}}
  {{- end }}
  rules:
    - host: {{ $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ include "journey.name" (list . "gateway") }}, port: {name: http}}
{{- end }}
