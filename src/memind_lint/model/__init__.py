"""An OpenAPI document as rules see it. References, composition and version differences end here."""
