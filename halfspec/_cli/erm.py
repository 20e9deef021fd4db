from halfspec._cli.solve import erm as erm
