from halfspec._cli.solve import generate as generate
from halfspec._cli.solve import refute as refute
