"""The Java scanner, for Spring MVC and WebFlux. Code is parsed with tree-sitter, and never built."""
