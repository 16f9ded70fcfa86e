"""How a program is told no, by the API and by whatever stands in front of it."""

from django.http import HttpRequest, JsonResponse

API = "/api/"


def is_for_the_api(request: HttpRequest) -> bool:
    return request.path.startswith(API)


def json_refusal(status: int, code: str, message: object, **more: object) -> JsonResponse:
    response = JsonResponse({"refusal": code, "message": str(message), **more}, status=status)
    response["X-Refusal"], response["Cache-Control"] = code, "no-store"
    if status == 429:
        response["Retry-After"] = 60
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response
