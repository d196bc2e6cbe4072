from journey_runtime.http.routes import Routes

routes = Routes("syllabi")
