"""The schema of entities: one class each, which also declares all that compiling and checking need to know of it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal, Self, TypeAlias

from pydantic import Field
from pyglm import glm

from portal_game.geometry.polygon import Point
from portal_game.geometry.portal import Portal, default_up
from portal_game.geometry.transform import Transform
from portal_game.geometry.vectors import vector
from portal_game.level import limits
from portal_game.level.brushes import Volume
from portal_game.level.dimensions import CENTER_HEIGHT
from portal_game.level.fields import (
    Angles,
    AnyCase,
    Color,
    Direction,
    Fault,
    Flag,
    Heading,
    Id,
    Length,
    Model,
    Moves,
    Normal,
    Number,
    Offset,
    Place,
    Seconds,
    Text,
    Velocity,
    Yaw,
)
from portal_game.level.problems import Trail
from portal_game.level.signals import When

CubeKind: TypeAlias = Annotated[Literal["plain", "lens"], AnyCase]
Extent: TypeAlias = Annotated[Length, Field(ge=0.01)]
Duration: TypeAlias = Annotated[Seconds, Field(gt=0)]
Share: TypeAlias = Annotated[Number, Field(ge=0, le=1)]

_JUST_ABOVE = 0.05  # Metres over a point on the floor at which there must be open space.


class Entity(Model):
    """In a compiled level, its id and its conditions are spelled in full, and its places are in the world."""

    has_state: ClassVar[bool] = False  # Whether it is active or not, so that a `when` can name it.
    is_input: ClassVar[bool] = False  # Whether being named by a `when` is all that it is for.
    may_loop: ClassVar[bool] = False  # Whether it may be part of a loop of wiring.
    needs_id: ClassVar[bool] = False  # Whether traces name it, so that it is given an id if it has none.
    stands_upright: ClassVar[bool] = False  # Whether it cannot be tilted along with its group.

    type: str
    id: Id | None = Field(default=None, description="A name to refer to it by. Letter case is ignored; no dots.")

    def conditions(self) -> dict[str, When]:
        """Those that are written, by field."""
        return {}

    def open_points(self) -> dict[str, Point]:
        """Points that must not be in rock, by the field that sets them."""
        return {}

    def floor_point(self) -> Point | None:
        """Its `position`, if that belongs on a floor."""
        return None

    def portals(self) -> dict[Trail, Portal]:
        """Its portals, which must lie on a surface, by where in it they are written."""
        return {}

    def cube_name(self) -> str | None:
        """The name of the cube that it brings into the level."""
        return None


class Wired(Entity):
    """An entity that can be switched."""

    has_state = True

    when: When | None = Field(
        default=None,
        description='It is active while this holds, or always if there is none: an id, {"all": [...]}, '
        '{"any": [...]} or {"not": ...}.',
    )

    def conditions(self) -> dict[str, When]:
        return {} if self.when is None else {"when": self.when}


class Input(Entity):
    """An entity that is made active by what happens in the level."""

    has_state = True
    is_input = True


class Spacious(Entity):
    """An entity with a volume. CompiledLevel.volumes has it compiled and in its place; the field is as written."""

    volume: Volume = Field(description="One brush or a list of them, starting from nothing. It may be concave.")


class Standing(Entity):
    """An entity that stands on the floor."""

    stands_upright = True

    position: Place = Field(description="Its middle, on the floor: [x, y, z] in metres.")
    yaw: Yaw = Field(default=0, description="The way it faces, in degrees: 0 is +X and 90 is +Y.")

    def open_points(self) -> dict[str, Point]:
        return {"position": _raised(self.position, _JUST_ABOVE)}

    def floor_point(self) -> Point | None:
        return self.position


class Floating(Entity):
    """An entity that may be anywhere in the open."""

    position: Place = Field(description="Its centre: [x, y, z] in metres.")

    def open_points(self) -> dict[str, Point]:
        return {"position": self.position}


class PortalEnd(Model):
    """Where a portal lies."""

    position: Place = Field(description="Its centre, exactly on a surface: [x, y, z] in metres.")
    normal: Normal = Field(description="The direction out of that surface. Any length.")
    up: Annotated[Heading | None, Moves(Transform.direction)] = Field(
        default=None, description="Along its height. By default +X on floors and ceilings, and +Z elsewhere."
    )

    def portal(self, name: str, size: tuple[float, float] | None = None) -> Portal:
        return Portal(name, self.position, self.normal, self.up, size)

    def faults(self) -> Iterator[Fault]:
        if self.up and glm.length(glm.cross(glm.normalize(vector(self.up)), glm.normalize(vector(self.normal)))) < 1e-3:
            yield ("up",), "up cannot lie along the normal"

    def placed(self, transform: Transform) -> Self:
        """A floor portal turns with its group, so the default is settled before it is placed."""
        up = self.up or tuple(default_up(glm.normalize(vector(self.normal))))
        return Model.placed(self.model_copy(update={"up": up}), transform)


class Cube(Floating):
    """A cube, 0.6 on a side, that the player can carry. It comes back where it started if it is destroyed."""

    needs_id = True

    type: Annotated[Literal["cube"], AnyCase] = Field(description="A cube that the player can carry.")
    rotation: Annotated[Angles, Moves(Transform.rotation)] = Field(
        default=(0, 0, 0), description="Degrees about X, then Y, then Z."
    )
    velocity: Velocity = Field(default=(0, 0, 0), description="At the start, in metres a second.")
    kind: CubeKind = Field(default="plain", description="A `lens` sends a beam that hits it along its own +X.")

    def cube_name(self) -> str | None:
        return self.id


class GunPortal(PortalEnd, Entity):
    """One of the gun's two portals, already open at the start."""

    type: Annotated[Literal["portal"], AnyCase] = Field(description="A portal of the gun's, open at the start.")
    color: Color = Field(description="Which of the two it is.")

    def portals(self) -> dict[Trail, Portal]:
        return {(): self.portal(self.color)}


class PortalPair(Wired):
    """Two fixed portals, on any surface. They are named ID.a and ID.b."""

    needs_id = True

    type: Annotated[Literal["portal_pair"], AnyCase] = Field(description="Two fixed portals that lead to each other.")
    a: Annotated[PortalEnd, Moves(lambda transform, end: end.placed(transform))] = Field(description="One end.")
    b: Annotated[PortalEnd, Moves(lambda transform, end: end.placed(transform))] = Field(description="The other end.")
    size: tuple[Extent, Extent] | None = Field(
        default=None, description="[width, height] in metres. Makes it a rimless rectangle that cannot be seen."
    )

    def faults(self) -> Iterator[Fault]:
        for key, end in (("a", self.a), ("b", self.b)):
            yield from (((key, *trail), message) for trail, message in end.faults())

    def portals(self) -> dict[Trail, Portal]:
        return {(key,): end.portal(f"{self.id}.{key}", self.size) for key, end in (("a", self.a), ("b", self.b))}


class Trigger(Input, Spacious):
    """Active while any part of a body is in its volume."""

    needs_id = True

    type: Annotated[Literal["trigger"], AnyCase] = Field(description="A volume that is active while a body is in it.")
    by: Annotated[Literal["any", "player", "cube"], AnyCase] = Field(default="any", description="Which bodies count.")


class Exit(Wired, Spacious):
    """The level is complete when the player touches it."""

    type: Annotated[Literal["exit"], AnyCase] = Field(description="A volume that completes the level.")


class Button(Input, Standing):
    """Active while the player or a cube rests on it. Radius 0.6, 0.1 high."""

    type: Annotated[Literal["button"], AnyCase] = Field(description="A floor button for the player or a cube.")


class Switch(Input, Standing):
    """A post 1.1 high. Using its top makes it active."""

    type: Annotated[Literal["switch"], AnyCase] = Field(description="A switch on a post.")
    seconds: Duration | None = Field(default=None, description="How long it stays on. By default, until used again.")


class Receiver(Input, Floating):
    """A sphere of radius 0.4 that is active while a beam hits it."""

    type: Annotated[Literal["receiver"], AnyCase] = Field(description="A target for a laser beam.")
    yaw: Yaw = Field(default=0, description="The way it faces, in degrees. It takes a beam from any side.")


class Relay(Wired):
    """Follows its `when`, late or for longer. Only relays may be in a loop."""

    is_input = True
    may_loop = True

    type: Annotated[Literal["relay"], AnyCase] = Field(description="A delay, a timer or a latch.")
    delay: Seconds = Field(default=0, description="Seconds after which it follows its `when`.")
    hold: Seconds = Field(default=0, description="Seconds for which it stays on after that has ended.")
    latch: Flag = Field(default=False, description="Whether it stays on until `reset` holds.")
    reset: When | None = Field(default=None, description="The condition that lets go of the latch.")

    def conditions(self) -> dict[str, When]:
        return super().conditions() | ({} if self.reset is None else {"reset": self.reset})


class Door(Wired, Standing):
    """Open while it is active. It is 0.2 thick and cuts no hole."""

    type: Annotated[Literal["door"], AnyCase] = Field(description="A sliding door.")
    position: Place = Field(description="The middle of its sill: [x, y, z] in metres.")
    size: tuple[Extent, Extent] = Field(default=(2, 3), description="[width, height] in metres.")

    def open_points(self) -> dict[str, Point]:
        return {"position": _raised(self.position, self.size[1] / 2)}

    def floor_point(self) -> Point | None:
        return None


class Dispenser(Wired, Floating):
    """Drops the cube ID.cube each time it turns active, and again when that cube is destroyed."""

    needs_id = True

    type: Annotated[Literal["dispenser"], AnyCase] = Field(description="A source of one cube at a time.")
    position: Place = Field(description="The centre of the cube as it appears: [x, y, z] in metres.")
    yaw: Yaw = Field(default=0, description="The way its cube faces, in degrees: 0 is +X and 90 is +Y.")
    kind: CubeKind = Field(default="plain", description="The kind of cube that it drops.")

    def cube_name(self) -> str | None:
        return f"{self.id}.cube"


class Fizzler(Wired, Spacious):
    """Stops shots and destroys cubes. When the player passes, it clears the gun's portals."""

    type: Annotated[Literal["fizzler"], AnyCase] = Field(description="A field that stops shots, cubes and portals.")


class Hazard(Wired, Spacious):
    """Kills the player and destroys cubes."""

    type: Annotated[Literal["hazard"], AnyCase] = Field(description="A volume that kills.")


class Checkpoint(Wired, Spacious, Standing):
    """Once its volume is touched, death restarts at its position."""

    type: Annotated[Literal["checkpoint"], AnyCase] = Field(description="A place to restart from.")
    position: Place = Field(description="Where the player's feet restart: [x, y, z] in metres.")

    def open_points(self) -> dict[str, Point]:
        return {"position": _raised(self.position, CENTER_HEIGHT)}

    def floor_point(self) -> Point | None:
        return None


class Gun(Wired, Floating):
    """A pickup that gives the player the gun."""

    type: Annotated[Literal["gun"], AnyCase] = Field(description="A portal gun to pick up.")
    yaw: Yaw = Field(default=0, description="The way it faces, in degrees: 0 is +X and 90 is +Y.")
    gives: Annotated[Literal["blue", "both"], AnyCase] = Field(default="both", description="The colours it can fire.")


class Launcher(Wired, Standing):
    """Throws what touches it. Radius 0.75."""

    type: Annotated[Literal["launcher"], AnyCase] = Field(description="A plate that throws bodies.")
    target: Place = Field(description="Where what it throws lands: [x, y, z] in metres.")
    height: Length = Field(default=2, description="Metres that the arc rises above the higher of its two ends.")


class Platform(Wired, Spacious):
    """Moves out while it is active and back while it is not; with no `when`, to and fro."""

    type: Annotated[Literal["platform"], AnyCase] = Field(description="A moving solid.")
    to: Offset = Field(description="How far it moves: [x, y, z] in metres.")
    seconds: Duration = Field(default=3, description="How long it takes, one way.")


class Laser(Wired, Floating):
    """A harmless beam that passes portals and glass."""

    type: Annotated[Literal["laser"], AnyCase] = Field(description="The source of a beam.")
    direction: Direction = Field(description="The way the beam goes. Any length.")


class Light(Wired, Floating):
    """A lamp that shines every way. A level with none is still well lit."""

    type: Annotated[Literal["light"], AnyCase] = Field(description="A lamp.")
    color: tuple[Share, Share, Share] = Field(default=(1, 1, 1), description="[red, green, blue], each from 0 to 1.")
    power: Number = Field(default=1, ge=0, le=limits.COORDINATE, description="How bright it is. 1 lights a small room.")


class Hint(Wired, Spacious):
    """Shows its text while the player is inside."""

    type: Annotated[Literal["hint"], AnyCase] = Field(description="A line of help on the screen.")
    text: Text = Field(description="What it says. Plain text.")


class Sign(Wired):
    """Text on a wall."""

    type: Annotated[Literal["sign"], AnyCase] = Field(description="Text on a wall.")
    position: Place = Field(description="Its centre, on the wall: [x, y, z] in metres.")
    normal: Normal = Field(description="The direction out of the wall. Any length.")
    text: Text = Field(description="What it says. Plain text.")

    def open_points(self) -> dict[str, Point]:
        x, y, z = vector(self.position) + glm.normalize(vector(self.normal)) * _JUST_ABOVE
        return {"position": (x, y, z)}


def _raised(point: Point, height: float) -> Point:
    return point[0], point[1], point[2] + height


ENTITY_TYPES: dict[str, type[Entity]] = {
    "cube": Cube,
    "portal": GunPortal,
    "portal_pair": PortalPair,
    "trigger": Trigger,
    "exit": Exit,
    "button": Button,
    "switch": Switch,
    "receiver": Receiver,
    "relay": Relay,
    "door": Door,
    "dispenser": Dispenser,
    "fizzler": Fizzler,
    "hazard": Hazard,
    "checkpoint": Checkpoint,
    "gun": Gun,
    "launcher": Launcher,
    "platform": Platform,
    "laser": Laser,
    "light": Light,
    "hint": Hint,
    "sign": Sign,
}
